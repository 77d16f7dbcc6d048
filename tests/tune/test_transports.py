"""Every transport, against Hive's own server in that mode."""

import os
import pty
import socket
import subprocess

import pytest
import services
from cli import SANITIZED, environment, rows, tune
from services import PASSWORD, REALM

from harness.server import free_port, local_hive

SMALL = ["--heap", "700m"]


def hive(name, conf):
    if [interface for _, interface in socket.if_nameindex()] != ["lo"]:
        pytest.skip("some of these servers listen everywhere; `make test-tune` isolates them")
    return local_hive(f"tune-{name}", SMALL, conf)


def both_transports(http_port):
    return {"hive.server2.transport.mode": "all", "hive.server2.thrift.http.port": http_port}


def assert_carries_large_messages(url, *flags):
    """The request takes several SASL frames, and the reply is one frame of 20 MB."""
    sql = f"SELECT length('{'x' * 200_000}'), repeat('ab', 10000000)"
    flags = ["--outputformat=csv2", "--showHeader=false", *flags]
    assert tune("run", url, *flags, stdin=sql.encode()).out == f"200000,{'ab' * 10**7}\n"


def refusal(url, *flags, status=3, **options):
    return tune(
        "run", url, "--connect-timeout=5", "-e", "SELECT 1", *flags, status=status, **options
    ).err


def test_plain(server):
    assert_carries_large_messages(server.url)


def test_a_wrong_mode_gets_a_hint(server):
    assert "remove ;auth=noSasl" in refusal(server.url + ";auth=noSasl")
    assert "remove ;ssl=true" in refusal(server.url + ";ssl=true")
    assert "transportMode" in refusal(server.url + ";transportMode=http")


def test_the_next_host_serves_when_one_is_down(server):
    down = f"127.0.0.1:{free_port()}"
    assert rows(server.url.replace("//", f"//{down},"), "SELECT 1") == ["1"]
    assert refusal(f"jdbc:hive2://{down},{down}/").count("Connection refused") == 2


def test_nosasl_over_ipv6_and_through_zookeeper(tmp_path):
    with services.zookeeper(tmp_path) as zookeeper_port:
        conf = {
            "hive.server2.authentication": "NOSASL",
            "hive.server2.thrift.bind.host": "::1",
            "hive.server2.support.dynamic.service.discovery": "true",
            "hive.zookeeper.quorum": f"127.0.0.1:{zookeeper_port}",
        }
        with hive("nosasl", conf) as running:
            direct = f"jdbc:hive2://[::1]:{running.port}/"
            assert_carries_large_messages(direct + ";auth=noSasl")
            assert "auth=noSasl" in refusal(direct)
            ensemble = f"127.0.0.1:{free_port()},127.0.0.1:{zookeeper_port}"
            found = f"jdbc:hive2://{ensemble}/;serviceDiscoveryMode=zooKeeper"
            services.wait_until(lambda: "1" in rows(found, "SELECT 1", status=(0, 3)))
            assert "check zooKeeperNamespace" in refusal(found + ";zooKeeperNamespace=other")


@pytest.fixture(scope="class")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    services.certificate(folder)
    http_port = free_port()
    authorization = "org.apache.hadoop.hive.ql.security.authorization.plugin.sqlstd"
    with services.directory(folder) as ldap_port:
        conf = {
            **both_transports(http_port),
            "hive.server2.thrift.http.path": "gateway/x/hive",
            "hive.server2.xsrf.filter.enabled": "true",
            "hive.server2.use.SSL": "true",
            "hive.server2.keystore.path": folder / "server.jks",
            "hive.server2.keystore.password": "changeit",
            "hive.server2.authentication": "LDAP",
            "hive.server2.authentication.ldap.url": f"ldap://127.0.0.1:{ldap_port}",
            "hive.server2.authentication.ldap.baseDN": "dc=test",
            "hive.security.authorization.enabled": "true",
            "hive.security.authorization.manager": f"{authorization}.SQLStdHiveAuthorizerFactory",
        }
        with hive("tls", conf) as running:
            services.wait_until(lambda: services.accepts(http_port))
            http = "/;transportMode=http;httpPath=gateway/x/hive"
            yield folder, {"binary": f"{running.port}/", "http": f"{http_port}{http}"}


class TestTlsWithLdap:
    @pytest.fixture(params=["binary", "http"])
    def url(self, site, request):
        folder, endings = site
        trust = f"ssl=true;sslTrustStore={folder}/server.pem"
        return f"jdbc:hive2://localhost:{endings[request.param]};{trust};user=ann"

    def test_logs_in(self, url):
        assert_carries_large_messages(url, "-p", PASSWORD)

    def test_a_wrong_password_is_a_failed_login(self, url):
        message = refusal(url, "-p", "wrong-secret")
        assert "login failed" in message and "wrong-secret" not in message

    def test_the_host_name_is_checked(self, url):
        assert "host name" in refusal(url.replace("localhost", "127.0.0.1"), "-p", PASSWORD)

    def test_the_chain_is_checked(self, url):
        assert "certificate" in refusal(url.split(";sslTrustStore")[0], "-p", PASSWORD)

    @pytest.mark.parametrize("url", ["binary"], indirect=True)
    def test_every_source_of_a_password(self, url, tmp_path):
        (tmp_path / "password").write_bytes(f"\ufeff{PASSWORD}\r\n".encode())
        assert rows(url, "SELECT 1", "-w", tmp_path / "password") == ["1"]
        assert rows(url, "SELECT 1", env={"HIVE_TUNE_PASSWORD": PASSWORD}) == ["1"]
        assert rows(f"{url};password={PASSWORD.replace(';', '%3B')}", "SELECT 1") == ["1"]
        terminal, child = pty.openpty()
        command = [SANITIZED, "run", "-u", url, "-e", "SELECT 1", "-p"]
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), child)
        with subprocess.Popen(command, env=environment(), start_new_session=True, **streams) as run:
            assert os.read(terminal, 100) == b"Password: "
            os.write(terminal, f"{PASSWORD}\n".encode())
            assert run.wait(60) == 0
        assert PASSWORD.encode() not in os.read(terminal, 10_000)

    @pytest.mark.parametrize("url", ["binary"], indirect=True)
    def test_the_advised_command_converts_a_java_trust_store(self, url, site):
        folder, _ = site
        message = refusal(url.replace("server.pem", "trust.jks"), status=2)
        services.run("bash", "-c", message.splitlines()[1], input=b"changeit\n", cwd=folder)
        assert rows(url.replace("server.pem", "store.pem"), "SELECT 1", "-p", PASSWORD) == ["1"]

    def test_the_advised_command_converts_a_java_key_store(self, url, site):
        """HiveServer2 asks for no client certificate, so this shows only that the key loads."""
        folder, _ = site
        url += f";twoWay=true;sslKeyStore={folder}/"
        command = refusal(url + "server.jks", status=2).splitlines()[1]
        command = command.replace(" -nodes", " -nodes -passin pass:changeit")
        if not (folder / "store.p12").exists():
            services.run("bash", "-c", command, input=b"changeit\n" * 3, cwd=folder)
        assert rows(url + "store.pem", "SELECT 1", "-p", PASSWORD) == ["1"]

    @pytest.mark.parametrize("url", ["binary"], indirect=True)
    def test_the_whitelist_is_named_as_the_cause(self, url):
        flags = ["-p", PASSWORD, "--hiveconf", "tez.grouping.min-size=1"]
        assert "whitelist" in refusal(url, *flags, status=1)

    def test_cleartext_gets_a_hint(self, site):
        assert "ssl=true" in refusal(f"jdbc:hive2://localhost:{site[1]['binary']}")


@pytest.mark.parametrize("qop", ["auth", "auth-int", "auth-conf"])
def test_kerberos(qop, tmp_path, monkeypatch):
    http_port = free_port()
    principal = f"hive/localhost@{REALM}"
    conf = {
        **both_transports(http_port),
        "hadoop.security.authentication": "kerberos",
        "hive.server2.authentication": "KERBEROS",
        "hive.server2.authentication.kerberos.principal": principal,
        "hive.server2.authentication.kerberos.keytab": tmp_path / "hive.keytab",
        "hive.server2.thrift.sasl.qop": qop,
    }
    with services.kdc(tmp_path, monkeypatch), hive("kerberos", conf) as running:
        base = f"jdbc:hive2://localhost:{running.port}/"
        url = f"{base};principal=hive/_HOST@{REALM}"
        assert_carries_large_messages(f"{url};saslQop={qop}")
        assert rows(f"{base};principal={principal}", "SELECT logged_in_user()") == ["ann"]
        other = "auth" if qop == "auth-conf" else "auth-conf"
        assert "does not offer" in refusal(f"{url};saslQop={other}")
        assert "principal=" in refusal(base)
        assert "kinit" in refusal(url, env={"KRB5CCNAME": f"FILE:{tmp_path}/none"})

        services.wait_until(lambda: services.accepts(http_port))
        http = url.replace(f":{running.port}/", f":{http_port}/;transportMode=http")
        assert rows(http, "SELECT logged_in_user()") == ["ann"]
        assert rows(http + ";cookieAuth=false", "SELECT 1") == ["1"]
        assert "httpPath" in refusal(http + ";httpPath=wrong")
        assert "transportMode=http" in refusal(f"jdbc:hive2://localhost:{http_port}/")
