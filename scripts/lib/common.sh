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
    local override=JAVA$1_HOME home
    for home in "${!override:-}" "${JAVA_HOME:-}" /usr/lib/jvm/*"-$1-"* "$CACHE/jdk-$1"; do
        [[ -n $home && -x $home/bin/javac ]] || continue
        # Not every build of JDK 8 has a release file.
        if [[ $1 == 8 && -f $home/jre/lib/rt.jar ]] || grep -qs "^JAVA_VERSION=\"$1[.\"]" "$home/release"; then
            printf '%s\n' "$home"
            return
        fi
    done
    return 1
}

listening() {
    [[ -n $(ss -Hltn "sport = :$1") ]]
}

# Runs a command with a network, a host name and process ids of its own.
UNSHARE=(unshare --net --uts --pid --fork --mount-proc --kill-child)
((EUID == 0)) || UNSHARE+=(--map-root-user)
