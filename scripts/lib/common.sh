# shellcheck shell=bash
# Sourced by the scripts one folder up: where things live, and how to complain.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/hive-native
export ROOT CACHE

say() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
}

die() {
    say "$@"
    exit 1
}

# Prints the lines of the given files, less comments and blank lines.
entries() {
    sed -E '/^[[:space:]]*(#|$)/d' "$@"
}

# Prints the home of the JDK with the given major version, 8 or 17, or fails.
java_home() {
    local override=JAVA$1_HOME release=$1 home
    [[ $1 == 8 ]] && release=1.8
    for home in "${!override:-}" "${JAVA_HOME:-}" /usr/lib/jvm/*"-$1-"* "$CACHE/jdk-$1"; do
        if [[ -x $home/bin/javac ]] && grep -qs "^JAVA_VERSION=\"${release}[.\"]" "$home/release"; then
            printf '%s\n' "$home"
            return
        fi
    done
    return 1
}
