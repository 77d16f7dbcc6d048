#!/usr/bin/env bash
set -euo pipefail
# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

usage() {
    cat <<EOF
Usage: scripts/setup.sh PART...

Installs what is missing of each part, and says so first. Debian packages go into the system (with
sudo unless you are root), Maven artifacts into ~/.m2, and all else into $CACHE.

  build         compilers, JDK 17, Maven and the libraries that we build against
  test          linters, test libraries, qemu-user and the Python client
  peers         DuckDB and ClickHouse, for the kernel benchmarks
  java8         JDK 8 from conda-forge, unless JAVA8_HOME names one
  spark-VERSION Spark's jars and their class path
  NAME          a class path: any NAME.xml of scripts/runtimes, such as hive-4.0.1
EOF
}

# once NAME INPUT... -- COMMAND...: runs the command unless it has succeeded for these input files.
# The lock lets several checkouts share the cache.
once() {
    local name=$1 inputs=() stamp
    shift
    while [[ $1 != -- ]]; do
        inputs+=("$1")
        shift
    done
    shift
    stamp=$CACHE/stamps/$name-$(cat "${inputs[@]}" | sha256sum | cut -c1-16)
    [[ -e $stamp ]] && return
    (
        flock 9
        [[ -e $stamp ]] || "$@"
        touch "$stamp"
    ) 9>"$CACHE/stamps/${name%%-*}.lock"
}

debian_packages() {
    local wanted missing=() sudo=()
    if ! command -v dpkg-query >/dev/null; then
        say "not Debian or Ubuntu: install the equivalents of scripts/packages/$1.apt yourself"
        return
    fi
    mapfile -t wanted < <(entries "$ROOT/scripts/packages/$1.apt")
    mapfile -t missing < <(comm -23 <(printf '%s\n' "${wanted[@]}" | sort -u) \
        <(dpkg-query -W -f '${db:Status-Abbrev}${Package}\n' | sed -n 's/^ii //p' | sort -u))
    ((${#missing[@]})) || return 0
    say "installing Debian packages: ${missing[*]}"
    ((EUID == 0)) || sudo=(sudo)
    (
        flock 9
        "${sudo[@]}" apt-get update -qq
        "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq \
            -o DPkg::Lock::Timeout=600 --no-install-recommends "${missing[@]}" >/dev/null
    ) 9>"$CACHE/stamps/apt.lock"
}

pip_install() {
    say "installing Python packages into $CACHE/venv: $(entries "$1" | xargs)"
    [[ -x $CACHE/venv/bin/pip ]] || python3 -m venv "$CACHE/venv"
    "$CACHE/venv/bin/pip" install --quiet --disable-pip-version-check --requirement "$1"
}

python_packages() {
    local list=$ROOT/scripts/packages/$1.pip
    once "pip-$1" "$list" -- pip_install "$list"
}

install_java8() {
    local conda
    conda=$(command -v micromamba mamba conda | head -n 1) || true
    [[ -n $conda ]] ||
        die "JDK 8 is needed here: set JAVA8_HOME, or install micromamba so that it can be fetched"
    say "installing JDK 8 from conda-forge into $CACHE/jdk-8"
    "$conda" create --yes --quiet --prefix "$CACHE/jdk-8" --override-channels \
        --channel conda-forge openjdk=8.0.412 >/dev/null
}

# Hive's own jar must win over the copies of its classes, and reload4j must only fill the gaps of
# log4j-1.2-api.
resolve_class_path() {
    local target=$CACHE/$1.classpath jars
    say "fetching the Maven artifacts of scripts/runtimes/$1.xml"
    JAVA_HOME=$(java_home 17) mvn --batch-mode --quiet --file "$ROOT/scripts/runtimes/$1.xml" \
        org.apache.maven.plugins:maven-dependency-plugin:3.6.1:build-classpath \
        -Dmdep.outputFile="$target.new" >&2
    jars=$(tr : '\n' <"$target.new" | grep '\.jar$')
    awk '{ print (/\/hive-exec-/ ? 0 : /\/reload4j-/ ? 2 : 1), $0 }' <<<"$jars" |
        sort -s -k1,1 | cut -d' ' -f2- | paste -sd: >"$target.new"
    mv "$target.new" "$target"
}

# PyPI's pyspark is the one package that holds all of Spark's jars, the Thrift Server included.
install_spark() {
    local home=$CACHE/$1
    say "fetching pyspark ${1#spark-} (about 400 MB) into $home"
    rm -rf "$home"
    "$CACHE/venv/bin/pip" download --quiet --disable-pip-version-check --no-cache-dir --no-deps \
        --dest "$home" "pyspark==${1#spark-}"
    tar -xf "$home"/*.tar.gz -C "$home" --strip-components=3 --wildcards '*/deps/jars/*.jar'
    rm "$home"/*.tar.gz
    printf '%s\n' "$home"/*.jar | paste -sd: >"$CACHE/$1.classpath"
}

set_up() {
    local poms=$ROOT/scripts/runtimes
    case $1 in
    build | test)
        debian_packages "$1"
        python_packages "$1"
        ;;
    peers) python_packages "$1" ;;
    java8) java_home 8 >/dev/null || once java8 /dev/null -- install_java8 ;;
    spark-*) once "$1" /dev/null -- install_spark "$1" ;;
    *)
        [[ -f $poms/$1.xml ]] || die "unknown part '$1'; see --help"
        once "maven-$1" "$poms"/{pom,tez,"$1"}.xml -- resolve_class_path "$1"
        ;;
    esac
}

case ${1:-} in
'') usage >&2 && exit 2 ;;
-h | --help) usage && exit ;;
esac
mkdir -p "$CACHE/stamps"
for part; do
    set_up "$part"
done
