"""The main job from the archive, from `make install`, and from a fresh clone."""

import os
import re
import subprocess

import pytest

from bench.tables import load
from bench.workloads import distinct_ips
from harness.paths import BUILD, ROOT

RELEASE = f"hive-native-{(ROOT / 'VERSION').read_text().strip()}"
WORKLOAD = distinct_ips(0.001)


def shell(*command, **options):
    return subprocess.check_output(command, text=True, **options)


@pytest.fixture(scope="module")
def run_main_job(server, database, shared_plain):
    """Runs workload A with a given hive-tune, and checks the answer and the plan."""
    for table in WORKLOAD.tables:
        load(shared_plain, table)
    expected = shared_plain.value(WORKLOAD.query)

    def run(program, *flags, query=WORKLOAD.query):
        url = server.url.replace("default", database)
        flags = [*flags, "--outputformat=tsv2", "--showHeader=false"]
        output = shell(
            program, "run", "-u", url, *flags, "-e", f"EXPLAIN {query}; {query}", cwd="/"
        )
        assert "native_distinct_count" in output
        assert int(output.split()[-1]) == expected

    return run


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unpacked")
    shell("sha256sum", "--check", f"{RELEASE}.tar.gz.sha256", cwd=BUILD)
    shell("tar", "-xf", BUILD / f"{RELEASE}.tar.gz", "-C", folder)
    return folder / RELEASE


def test_archive_is_complete(unpacked):
    checked = shell("sha256sum", "--check", "SHA256SUMS", cwd=unpacked)
    for name in "hive-native.jar", "functions.sql", "hive-tune.1", ".conf", "LICENSE":
        assert f"{name}: OK" in checked


def test_main_job_from_the_archive(unpacked, run_main_job):
    run_main_job(unpacked / "bin" / "hive-tune", "--native")


def test_the_archives_sql_script(unpacked, run_main_job):
    plugin = unpacked / "lib" / "hive-native"
    flags = ["--hivevar", f"jar={plugin / 'hive-native.jar'}", "-i", plugin / "hive-native.sql"]
    run_main_job(unpacked / "bin" / "hive-tune", *flags, query=WORKLOAD.explicit)


def test_the_archive_brings_every_library_even_for_tls(unpacked, server):
    command = [unpacked / "bin" / "hive-tune", "run", "-u", f"{server.url};ssl=true", "-e", "SET x"]
    result = subprocess.run(
        command, env={**os.environ, "LD_DEBUG": "libs"}, capture_output=True, text=True
    )
    assert result.returncode == 3  # This server has no TLS.
    # What comes before is the launcher's shell.
    loading = result.stderr[result.stderr.index("find library=libthrift") :]
    loaded = re.findall(r"calling init: (\S+)", loading)
    assert any(path.endswith("libgiognutls.so") for path in loaded)
    assert [path for path in loaded if not path.startswith(str(unpacked))] == []


def test_install_honours_prefix_and_destdir(tmp_path, run_main_job):
    shell("make", "install", f"DESTDIR={tmp_path}", "PREFIX=/opt/tools", cwd=ROOT)
    assert [path.name for path in tmp_path.iterdir()] == ["opt"]
    script = (tmp_path / "opt/tools/lib/hive-native/hive-native.sql").read_text()
    assert script.startswith("ADD JAR /opt/tools/lib/hive-native/hive-native.jar;\nCREATE")
    run_main_job(tmp_path / "opt/tools/bin/hive-tune", "--native")


@pytest.mark.slow
def test_main_job_from_a_fresh_clone(tmp_path, run_main_job):
    if not (ROOT / ".git").exists():
        pytest.skip("this tree is not a git repository")
    shell("git", "clone", "--quiet", ROOT.as_uri(), tmp_path)
    shell("make", "--jobs=2", cwd=tmp_path)
    run_main_job(tmp_path / "build" / "hive-tune", "--native")
