"""Where the checkout, the build and the shared downloads are."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
JAR = BUILD / "hive-native.jar"
FUNCTIONS = ROOT / "hive-udf" / "functions.sql"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "hive-native"
