"""What a secured HiveServer2 stands on: a KDC, a directory, ZooKeeper and certificates."""

import socket
import subprocess
import time
from contextlib import contextmanager

from cli import class_path

from harness.server import free_port

REALM = "TUNE.TEST"
PASSWORD = "pa ss;1"


def run(*command, **options):
    subprocess.run(command, check=True, capture_output=True, **options)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.1)


def accepts(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def daemon(command, port, folder):
    with (
        open(folder / f"daemon-{port}.log", "wb") as log,
        subprocess.Popen(command, stdout=log, stderr=log, cwd=folder) as process,
    ):
        try:
            wait_until(lambda: accepts(port))
            yield port
        finally:
            process.kill()


@contextmanager
def kdc(folder, monkeypatch):
    """Makes hive.keytab, and logs the environment in as ann."""
    port = free_port()
    settings = folder / "krb5.conf"
    settings.write_text(f"""
[libdefaults]
default_realm = {REALM}
dns_lookup_kdc = false
dns_canonicalize_hostname = false
qualify_shortname = ""
udp_preference_limit = 1
[realms]
{REALM} = {{
  kdc = 127.0.0.1:{port}
  kdc_listen = 127.0.0.1:{port}
  kdc_tcp_listen = 127.0.0.1:{port}
  database_name = {folder}/principals
  key_stash_file = {folder}/stash
}}
""")
    monkeypatch.setenv("KRB5_CONFIG", str(settings))
    monkeypatch.setenv("KRB5_KDC_PROFILE", str(settings))
    monkeypatch.setenv("KRB5CCNAME", f"FILE:{folder}/tickets")
    monkeypatch.setenv("LOCAL_HIVE_JAVA_OPTS", f"-Djava.security.krb5.conf={settings}")
    run("/usr/sbin/kdb5_util", "create", "-s", "-P", "master")
    for principal, keytab in [("hive/localhost", "hive"), ("ann", "ann")]:
        run("/usr/sbin/kadmin.local", "addprinc", "-randkey", principal)
        run("/usr/sbin/kadmin.local", "ktadd", "-k", f"{folder}/{keytab}.keytab", principal)
    with daemon(["/usr/sbin/krb5kdc", "-n"], port, folder):
        run("kinit", "-k", "-t", folder / "ann.keytab", "ann")
        yield


def directory(folder):
    """An LDAP server in which ann has PASSWORD."""
    (folder / "people.ldif").write_text(
        "dn: dc=test\nobjectClass: domain\ndc: test\n\n"
        "dn: uid=ann,dc=test\nobjectClass: inetOrgPerson\nuid: ann\ncn: Ann\nsn: A\n"
        f"userPassword: {PASSWORD}\n",
    )
    port = free_port()
    main = "com.unboundid.ldap.listener.InMemoryDirectoryServerTool"
    options = ["--baseDN", "dc=test", "--port", str(port), "--ldifFile", "people.ldif"]
    return daemon(["java", "-cp", class_path("ldap"), main, *options], port, folder)


def zookeeper(folder):
    port = free_port()
    (folder / "zoo.cfg").write_text(
        f"clientPort={port}\nclientPortAddress=127.0.0.1\ndataDir=data\nadmin.enableServer=false\n"
    )
    main = "org.apache.zookeeper.server.ZooKeeperServerMain"
    return daemon(["java", "-cp", class_path("hive-4.0.1"), main, "zoo.cfg"], port, folder)


def certificate(folder):
    """Makes server.jks, for the name localhost only, and trust.jks, which trusts it."""

    def keytool(*arguments):
        run("keytool", *arguments, "-alias", "hs2", "-storepass", "changeit", cwd=folder)

    store = ["-keystore", "server.jks", "-storetype", "JKS"]
    name = ["-dname", "CN=localhost", "-ext", "san=dns:localhost"]
    keytool("-genkeypair", *store, *name, "-keyalg", "RSA", "-keypass", "changeit")
    keytool("-exportcert", *store, "-rfc", "-file", "server.pem")
    keytool(
        "-importcert",
        "-keystore",
        "trust.jks",
        "-storetype",
        "JKS",
        "-file",
        "server.pem",
        "-noprompt",
    )
