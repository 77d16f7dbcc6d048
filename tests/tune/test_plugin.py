"""--native, install, uninstall and doctor, with the real jar."""

import os
import shutil
import subprocess
import zipfile
from xml.etree import ElementTree

import pytest
from cli import RELEASE, class_path, rows, tune

from harness.paths import FUNCTIONS, JAR, ROOT

HOOKS = "hive.semantic.analyzer.hook"
OURS = "hivenative.PlanHook"


def installed(url):
    return rows(url, "SHOW FUNCTIONS LIKE 'tools.%'")


def properties(text):
    site = ElementTree.fromstring(f"<configuration>{text}</configuration>")
    return {each.findtext("name"): each.findtext("value") for each in site}


def test_native_rewrites_a_count(shop):
    sql = "SELECT count(DISTINCT city) FROM customers"
    *plan, count = rows(shop, f"EXPLAIN {sql}; {sql}", "--native")
    assert "native_distinct_count" in "".join(plan) and count == "2"


def test_the_sites_hooks_are_kept(server, tmp_path):
    base = "org.apache.hadoop.hive.ql.parse.AbstractSemanticAnalyzerHook"
    (tmp_path / "Audit.java").write_text(f"public class Audit extends {base} {{}}")
    compiler = ["javac", "-proc:none", "-cp", class_path("hive-4.0.1"), "Audit.java"]
    subprocess.run(compiler, cwd=tmp_path, check=True)
    jar = shutil.copy(JAR, tmp_path)
    with zipfile.ZipFile(jar, "a") as archive:
        archive.write(tmp_path / "Audit.class", "Audit.class")
    url = f"{server.url}?{HOOKS}=Audit"
    assert rows(url, f"SET {HOOKS}", "--native", "--jar", jar) == [f"{HOOKS}=Audit,{OURS}"]


def test_a_jar_whose_path_needs_escaping(server, tmp_path):
    jar = shutil.copy(JAR, tmp_path / "it's--here;1.jar")
    assert rows(server.url, "SELECT native_bucket(1, 5)", "--native", "--jar", jar) == ["0"]


def test_install_and_uninstall_can_each_run_twice(server, tools):
    planned = tune("install", server.url, "--jar", JAR, *tools, "--dry-run").out
    assert "CREATE FUNCTION `tools`.native_version" in planned and installed(server.url) == []
    for _ in range(2):
        result = tune("install", server.url, "--jar", JAR, *tools)
        assert "self-test passed" in result.err
    assert properties(result.out) == {
        "hive.aux.jars.path": JAR.as_uri(),
        HOOKS: OURS,
        "hive.security.authorization.sqlstd.confwhitelist.append": r"x\..*|hivenative\..*",
    }
    assert len(installed(server.url)) == FUNCTIONS.read_text().count("CREATE TEMPORARY FUNCTION")

    tune("install", server.url, "--jar", "/nowhere/hive-native.jar", *tools, status=1)
    assert rows(server.url, "SELECT tools.native_bucket(1, 5)") == ["0"]
    for _ in range(2):
        assert set(properties(tune("uninstall", server.url, *tools).out).values()) == {"", r"x\..*"}
        assert installed(server.url) == []


def test_uninstall_after_the_jar_is_gone(server, tools, tmp_path):
    jar = shutil.copy(JAR, tmp_path)
    tune("install", server.url, "--jar", jar, *tools)
    os.remove(jar)
    assert "put the jar back" in tune("uninstall", server.url, *tools, status=1).err
    shutil.copy(JAR, jar)
    tune("uninstall", server.url, *tools)
    assert installed(server.url) == []


def test_another_owners_function_is_left_alone(server, tools):
    theirs = "org.apache.hadoop.hive.ql.udf.UDFPI"
    rows(server.url, f"CREATE FUNCTION tools.native_version AS '{theirs}'")
    assert "not the plugin's" in tune("install", server.url, "--jar", JAR, *tools, status=1).err
    tune("uninstall", server.url, *tools)
    assert installed(server.url) == ["tools.native_version"]


def test_doctor_proves_each_part_and_leaves_nothing(server):
    before = rows(server.url, "SHOW TABLES")
    lines = tune("doctor", server.url).out.splitlines()
    parts = ["connection", "version", "engine", "jar", "workers", "hook", "vectorized"]
    assert [line.split()[:2] for line in lines] == [["ok", part] for part in parts]
    assert (ROOT / "VERSION").read_text().strip() in lines[4]
    assert rows(server.url, "SHOW TABLES") == before


@pytest.mark.parametrize(
    ("flags", "part"),
    [
        (["--jar", "/nowhere/hive-native.jar"], "jar"),
        (["--hiveconf", "hivenative.mode=off"], "hook"),
        (["--hiveconf", "hive.vectorized.execution.enabled=false"], "(hook|vectorized)"),
    ],
)
def test_doctor_names_the_broken_part(server, flags, part):
    lines = tune("doctor", server.url, *flags, status=1).out.splitlines()
    assert [line.split()[1] in part for line in lines if line.startswith("FAILED")] == [True]


@pytest.mark.parametrize("command", ["run", "check", "settings", "compare", "install", "doctor"])
def test_the_man_page_has_every_flag_that_completion_offers(command):
    script = f"""source {ROOT}/thrift/completion.sh; COMP_WORDS=(hive-tune {command} --)
        COMP_CWORD=2; _hive_tune {RELEASE} -- {command}; echo "${{COMPREPLY[@]}}" """
    offered = subprocess.check_output(["bash", "-c", script], text=True).split()
    page = (ROOT / "thrift" / "hive-tune.1").read_text().replace("\\-", "-")
    assert "--hiveconf" in offered
    assert [flag for flag in offered if flag not in page] == []
