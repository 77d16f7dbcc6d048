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
  old-glibc     glibc 2.17 for both architectures from conda-forge, and cmocka's source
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

# conda_install FOLDER PLATFORM PACKAGE
conda_install() {
    local conda
    conda=$(command -v micromamba mamba conda | head -n 1) || true
    [[ -n $conda ]] || die "$3 comes from conda-forge: install micromamba, mamba or conda first"
    say "installing $3 from conda-forge into $CACHE/$1"
    CONDA_SUBDIR=$2 "$conda" create --yes --quiet --prefix "$CACHE/$1" --override-channels \
        --channel conda-forge "$3" >/dev/null
}

# No package has cmocka built for an old glibc, so the emulated tests compile it. The package lists
# for this stay in the cache, apart from the system's.
fetch_cmocka_source() (
    local apt
    say "fetching the source package of cmocka into $CACHE/cmocka"
    rm -rf "$CACHE/cmocka"
    mkdir -p "$CACHE"/cmocka/apt/{lists/partial,none}
    cd "$CACHE/cmocka/apt"
    apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o "Dir::Etc::SourceParts=$PWD/none"
        -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD" -o "APT::Sandbox::User=$(id -un)")
    apt-cache madison libcmocka-dev |
        awk '$NF == "Packages" { sub("/", " ", $6); print "deb-src", $5, $6; exit }' >sources.list
    "${apt[@]}" update
    "${apt[@]}" source --download-only cmocka
    tar -xf cmocka_*.orig.tar.?z -C .. --strip-components=1
    rm -r "$PWD"
)

install_old_glibc() {
    conda_install glibc-x86_64 linux-64 sysroot_linux-64=2.17
    conda_install glibc-aarch64 linux-aarch64 sysroot_linux-aarch64=2.17
    fetch_cmocka_source
}

# Hive's own jar must win over the copies of its classes, and reload4j must only fill the gaps of
# log4j-1.2-api.
resolve_class_path() {
    local target=$CACHE/$1.classpath jars
    say "fetching the Maven artifacts of scripts/runtimes/$1.xml"
    JAVA_HOME=$(java_home 17) mvn --batch-mode --quiet --file "$ROOT/scripts/runtimes/$1.xml" \
        org.apache.maven.plugins:maven-dependency-plugin:3.6.1:build-classpath \
        -Dmdep.outputFile="$target.new" >&2
    jars=$(tr : '\n' <"$target.new" | grep -v '\.pom$')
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

# An empty metastore for each new Hive 4.0.1 to copy. Unlike the one that DataNucleus would make, it
# has the tables for transactions and for the column statistics of partitions.
create_metastore() (
    resolve_class_path metastore
    rm -rf "$CACHE/metastore"
    mkdir "$CACHE/metastore"
    cd "$CACHE/metastore"
    tar -xOf "$(tr : '\n' <../metastore.classpath | grep '\.tar\.gz$')" \
        --wildcards '*/derby/hive-schema-4.0.0.derby.sql' >schema.sql
    "$(java_home 17)/bin/java" -cp "$(<../metastore.classpath)" \
        '-Dij.database=jdbc:derby:metastore;create=true' org.apache.derby.tools.ij schema.sql >ij.log
    ! grep -E '^(ij> )?ERROR' ij.log >&2
)

set_up() {
    local poms=$ROOT/scripts/runtimes
    case $1 in
    build | test)
        debian_packages "$1"
        python_packages "$1"
        ;;
    peers) python_packages "$1" ;;
    java8)
        java_home 8 >/dev/null || once conda-java8 /dev/null -- \
            conda_install jdk-8 "linux-$(uname -m | sed s/x86_//)" openjdk=8.0.412
        ;;
    old-glibc) once conda-glibc /dev/null -- install_old_glibc ;;
    spark-*) once "$1" /dev/null -- install_spark "$1" ;;
    *)
        [[ -f $poms/$1.xml ]] || die "unknown part '$1'; see --help"
        once "maven-$1" "$poms"/{pom,tez,"$1"}.xml -- resolve_class_path "$1"
        [[ $1 != hive-4.0.1 ]] || once maven-metastore "$poms/metastore.xml" -- create_metastore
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
