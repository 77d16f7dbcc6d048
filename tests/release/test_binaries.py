"""The libraries in the jar load on old cluster nodes of both architectures."""

import re
import subprocess
from zipfile import ZipFile

import pytest

from harness.paths import JAR

MACHINES = {"x86_64": "X86-64", "aarch64": "AArch64"}


@pytest.fixture(params=MACHINES)
def architecture(request):
    return request.param


@pytest.fixture
def readelf(architecture, tmp_path):
    with ZipFile(JAR) as jar:
        library = jar.extract(f"hivenative/lib/linux-{architecture}/libhivenative.so", tmp_path)
    return lambda option: subprocess.check_output(["readelf", "-W", option, library], text=True)


def test_is_for_its_architecture(readelf, architecture):
    assert re.search(rf"Machine:.*{MACHINES[architecture]}", readelf("--file-header"))


def test_needs_libc_alone(readelf):
    assert re.findall(r"NEEDED.*\[(.*)\]", readelf("--dynamic")) == ["libc.so.6"]


def test_needs_nothing_newer_than_glibc_2_17(readelf):
    versions = re.findall(r"Name: GLIBC_(\d+)\.(\d+)", readelf("--version-info"))
    assert max((int(major), int(minor)) for major, minor in versions) <= (2, 17)


def test_copies_and_compares_with_glibc(readelf):
    """Zig's runtime has these too, some of them a byte at a time, and wins if it is linked."""
    imported = re.findall(r" UND (\w+)@GLIBC", readelf("--dyn-syms"))
    assert {"bcmp", "memcmp", "memcpy", "memmove", "memset"} <= set(imported)


def test_exports_only_jni_functions(readelf):
    symbols = re.findall(r"(?:GLOBAL|WEAK) +\w+ +\d+ (\S+)", readelf("--dyn-syms"))
    assert symbols
    assert [name for name in symbols if not name.startswith(("Java_hivenative_", "JNI_On"))] == []


def test_segments_fit_every_page_size_and_the_stack_is_not_executable(readelf, architecture):
    headers = readelf("--program-headers")
    alignments = [int(value, 16) for value in re.findall(r"(?m)^ +LOAD .* (0x\w+)$", headers)]
    assert min(alignments) >= (65536 if architecture == "aarch64" else 4096)
    assert re.search(r"GNU_STACK .* RW +0", headers)


def test_jar_holds_only_our_own_java_8_classes():
    with ZipFile(JAR) as jar:
        classes = [name for name in jar.namelist() if name.endswith(".class")]
        assert {name.split("/")[0] for name in classes} == {"hivenative"}
        assert {int.from_bytes(jar.read(name)[6:8]) for name in classes} == {52}
