"""A site under SQL-standard authorization installs the plugin, upgrades it and removes it.

The tests follow docs/installing.md step by step, and so depend on their order.
"""

import re
import shutil
import subprocess
import xml.etree.ElementTree as xml
from contextlib import ExitStack

import pytest

from harness.paths import BUILD, JAR
from harness.server import local_hive
from harness.session import HOOK, HOOK_SETTING, HiveError, Session

SECURITY = "org.apache.hadoop.hive.ql.security"
SITE_SETTINGS = {
    "hive.security.authorization.enabled": "true",
    "hive.security.authorization.manager": "PolicyAuthorizer",
    "hive.security.authenticator.manager": f"{SECURITY}.SessionStateUserAuthenticator",
    "hive.users.in.admin.role": "boss",
    "hive.support.concurrency": "true",
    "hive.txn.manager": "org.apache.hadoop.hive.ql.lockmgr.DbTxnManager",
    "hive.server2.materializedviews.registry.impl": "DEFAULT",
    "hive.exec.post.hooks": "org.apache.hadoop.hive.ql.hooks.PostExecutePrinter",
    HOOK_SETTING: "GuardHook",
}
STAFF = """('ann', 'north', 10), ('amy', 'north', 20), ('bob', 'north', 20), ('ann', 'north', 30),
    ('cy', 'south', 40), ('dee', 'south', 50)"""
NAMES = "SELECT count(DISTINCT name) FROM staff"


class Site:
    def __init__(self, folder, options):
        self.folder, self.options = folder, options
        self.running = ExitStack()
        self.restart({}, keep_tables=False)

    def restart(self, plugin_settings, keep_tables=True):
        self.running.close()
        settings = SITE_SETTINGS | plugin_settings
        server = local_hive("rollout", self.options, settings, keep_tables)
        self.server = self.running.enter_context(server)

    def session(self, user):
        return Session(self.server.port, user=user)

    def hive_tune(self, command, *flags):
        """Returns the lines that it prints for hive-site.xml."""
        role = self.folder / "admin.sql"
        role.write_text("SET ROLE admin;")
        login = ["-u", self.server.url, "-n", "boss", "-i", role]
        lines = subprocess.check_output([BUILD / "hive-tune", command, *login, *flags], text=True)
        properties = xml.fromstring(f"<site>{lines}</site>")
        return {each.findtext("name"): each.findtext("value") for each in properties}

    def install(self, name):
        jar = shutil.copy(JAR, self.folder / name)
        settings = self.hive_tune("install", "--jar", f"file://{jar}")
        self.restart(settings)
        return settings


@pytest.fixture(scope="module", params=["local", pytest.param("yarn", marks=pytest.mark.slow)])
def site(request, tmp_path_factory):
    options = ["--yarn", "--heap", "1g"] if request.param == "yarn" else []
    with pytest.MonkeyPatch.context() as environment:
        environment.setenv("LOCAL_HIVE_CLASSPATH", str(BUILD / "site"))
        site = Site(tmp_path_factory.mktemp("apps"), options)
        try:
            yield site
        finally:
            site.running.close()


def native_rows(session, query):
    assert "native_distinct_count" in session.explain(query)
    return session.rows(query)


def test_install(site):
    settings = site.install("hive-native-old.jar")
    assert settings[HOOK_SETTING] == f"GuardHook,{HOOK}"
    with site.session("boss") as boss:
        boss.sql("SET ROLE admin")
        boss.sql(
            "CREATE TRANSACTIONAL TABLE staff (name STRING, region STRING, salary INT)"
            " STORED AS ORC"
        )
        boss.sql(f"INSERT INTO staff VALUES {STAFF}")
        boss.sql("DELETE FROM staff WHERE name = 'dee'")
        boss.sql("GRANT SELECT ON staff TO USER analyst, USER auditor")


def test_an_ordinary_user_gets_the_plugin_with_no_set_up(site):
    with site.session("auditor") as auditor:
        with pytest.raises(HiveError, match="Permission denied"):
            auditor.sql(f"ADD JAR {JAR}")
        assert native_rows(auditor, NAMES) == [(4,)]  # Without the deleted row.
        assert auditor.value("SELECT native_distinct_count(salary) FROM staff") == 4
        with pytest.raises(HiveError, match="refused by the site's hook"):
            auditor.sql("SELECT count(DISTINCT name) AS forbidden FROM staff")
        auditor.set({"hivenative.mode": "off"})
        assert "native_distinct_count" not in auditor.explain(NAMES)


def test_privileges_masks_and_filters_hold(site):
    with site.session("stranger") as stranger, pytest.raises(HiveError, match="Permission denied"):
        stranger.sql(NAMES)
    with site.session("analyst") as analyst:
        assert native_rows(analyst, NAMES) == [(2,)]  # The first letters of the north.
        assert analyst.value("SELECT native_distinct_count(name) FROM staff") == 2
        for count in "count(DISTINCT salary)", "native_distinct_count(salary)":
            with pytest.raises(HiveError, match="column salary is private"):
                analyst.sql(f"SELECT region, {count} FROM staff GROUP BY region")


def test_lineage_is_as_without_the_hook(site):
    query = "SELECT region, count(DISTINCT name) AS names FROM staff GROUP BY region"
    with site.session("boss") as boss:
        boss.sql("SET ROLE admin")
        lineage = {}
        for mode in "off", "rewrite":
            boss.set({"hivenative.mode": mode})
            boss.sql(f"CREATE TABLE copy_{mode} AS {query}")
            lineage[mode] = set(re.findall(rf"Lineage: copy_{mode}\.(.*)", site.server.log()))
        assert lineage["rewrite"] == lineage["off"]
        assert any(line.startswith("names") and "name:name" in line for line in lineage["off"])


def test_materialized_views_answer_as_without_the_hook(site):
    with site.session("boss") as boss:
        boss.sql("SET ROLE admin")
        boss.sql(f"CREATE VIEW names AS {NAMES}")
        boss.sql(
            "CREATE MATERIALIZED VIEW pairs AS"
            " SELECT region, name, count(*) AS n FROM staff GROUP BY region, name"
        )
        for mode in "off", "rewrite":
            boss.set({"hivenative.mode": mode})
            for query in NAMES, f"{NAMES} GROUP BY region", "SELECT * FROM default.names":
                assert "default@pairs" in boss.explain(query)
            assert boss.value(NAMES) == 4
        boss.sql("CREATE TRANSACTIONAL TABLE other STORED AS ORC AS SELECT * FROM staff")
        assert native_rows(boss, NAMES.replace("staff", "other")) == [(4,)]
        boss.sql("DROP MATERIALIZED VIEW pairs")


def test_upgrade(site):
    settings = site.install("hive-native-new.jar")
    assert "hive-native-old" not in settings["hive.aux.jars.path"]
    (site.folder / "hive-native-old.jar").unlink()
    with site.session("auditor") as auditor:
        assert native_rows(auditor, NAMES) == [(4,)]
        assert auditor.value("SELECT native_distinct_count(salary) FROM staff") == 4


def test_removal(site):
    settings = site.hive_tune("uninstall")
    assert settings[HOOK_SETTING] == "GuardHook"
    site.restart(settings)
    (site.folder / "hive-native-new.jar").unlink()
    with site.session("auditor") as auditor:
        assert "native_distinct_count" not in auditor.explain(NAMES)
        assert auditor.value(NAMES) == 4
        with pytest.raises(HiveError, match="Invalid function"):
            auditor.sql("SELECT native_distinct_count(name) FROM staff")
