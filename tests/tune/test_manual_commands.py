"""The commands in the manual run as they stand, given this server and this jar."""

import os
import subprocess

from cli import beeline_command

from harness.manual import examples
from harness.paths import BUILD, JAR, ROOT

NIGHTLY = "SELECT count(DISTINCT customer_id) FROM orders WHERE dt < '${dt}';\n"


def run(script, url, folder):
    for placeholder in "hdfs:///apps/hive-native.jar", "/opt/hive-native/hive-native-0.1.0.jar":
        script = script.replace(placeholder, str(JAR))
    script = script.replace("jdbc:hive2://hs2.example.com:10000/logs", url)
    environment = {**os.environ, "URL": url, "PATH": f"{BUILD}:{os.environ['PATH']}"}
    done = subprocess.run(
        ["bash", "-ec", script],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_page_on_hive_tune(shop, tools, tmp_path):
    (tmp_path / "scripts").symlink_to(ROOT / "scripts")
    (tmp_path / "jobs").mkdir()
    for job in "nightly.sql", "jobs/nightly.sql":
        (tmp_path / job).write_text(NIGHTLY)
    after = "hive-tune uninstall --database tools\n"
    output = run(examples("docs/hive-tune.md", "sh") + after, shop, tmp_path)
    assert "checked 1 of 1 statements" in output
    assert "the rows are equal" in output
    assert (tmp_path / "reports" / "summary.txt").exists()


def test_the_page_on_installing(shop, tmp_path):
    """The archive's own script is the release tests' to check."""
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "hive-native").symlink_to(BUILD)
    java = beeline_command(shop)
    beeline = f'beeline() {{ {subprocess.list2cmdline(java[: java.index("-u")])} "$@" -e "$Q"; }}\n'
    query = "Q='SELECT native_version()'\n"
    after = 'hive-tune uninstall -u "$URL"\n'
    output = run(beeline + query + examples("docs/installing.md", "sh") + after, shop, tmp_path)
    assert "(linux-" in output
    assert "hive.aux.jars.path" in output
