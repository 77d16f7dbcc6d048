"""Runs hive-tune, built with the sanitizers, and beeline."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from harness.paths import BUILD, CACHE

DATA = Path(__file__).parent / "data"
SANITIZED = BUILD / "hive-tune-asan"
RELEASE = BUILD / "hive-tune"
SANITIZER_EXIT = 99


@dataclass
class Result:
    status: int
    raw: bytes
    err: str

    @property
    def out(self):
        return self.raw.decode()


def environment(extra=None):
    sanitizers = dict.fromkeys(("ASAN_OPTIONS", "UBSAN_OPTIONS"), f"exitcode={SANITIZER_EXIT}")
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("HIVE_TUNE_")}
    return {**inherited, **sanitizers, "LC_ALL": "C", **(extra or {})}


def tune(command, url, *arguments, status=0, env=None, stdin=b""):
    """Asserts the exit status, so a crash, a leak or a GLib warning fails every test."""
    done = subprocess.run(
        [SANITIZED, command, "-u", url, *arguments],
        input=stdin,
        capture_output=True,
        env=environment(env),
        timeout=180,
    )
    result = Result(done.returncode, done.stdout, done.stderr.decode(errors="replace"))
    expected = status if isinstance(status, tuple) else (status,)
    assert result.status in expected, f"{result.err}\n{result.raw[:2000]}"
    return result


def rows(url, sql, *arguments, **options):
    flags = ["--silent", "--outputformat=csv2", "--showHeader=false"]
    return tune("run", url, *flags, "-e", sql, *arguments, **options).out.splitlines()


def class_path(name):
    return (CACHE / f"{name}.classpath").read_text().strip()


def beeline_command(url, *arguments, jvm=()):
    java = ["java", "-Dfile.encoding=UTF-8", "--add-opens=java.base/java.net=ALL-UNNAMED", *jvm]
    main = ["-cp", class_path("beeline-3.1.3"), "org.apache.hive.beeline.BeeLine"]
    return [*java, *main, "-u", url, "-n", "anonymous", "--silent=true", *arguments]


def beeline(url, *arguments, jvm=()):
    command = beeline_command(url, *arguments, jvm=jvm)
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=True).stdout
