#!/usr/bin/env bash
set -euo pipefail
# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

usage() {
    cat <<'EOF'
Usage: scripts/local-hive.sh start [OPTION...]
       scripts/local-hive.sh stop [--port PORT | --dir DIR]

Runs a HiveServer2 on 127.0.0.1, without authentication. `start` installs what is missing, waits
until the server listens and prints its JDBC URL. Tables survive a restart with the same folder.

  --port PORT        default 10000
  --dir DIR          metastore, warehouse, settings and server.log; default build/hive-PORT
  --version VERSION  default 4.0.1
  --heap SIZE        as for -Xmx; default 2g
  --conf KEY=VALUE   a line for hive-site.xml and Hadoop's and Tez's files; may be repeated

LOCAL_HIVE_JAVA_OPTS adds JVM options, and LOCAL_HIVE_CLASSPATH adds to the class path.
EOF
}

port=10000 dir='' version=4.0.1 heap=2g settings=()

parse_options() {
    while (($#)); do
        (($# >= 2)) || die "'$1' is unknown or needs a value; see --help"
        case $1 in
        --port) port=$2 ;;
        --dir) dir=$2 ;;
        --version) version=$2 ;;
        --heap) heap=$2 ;;
        --conf)
            [[ $2 == ?*=* ]] || die "--conf takes KEY=VALUE"
            settings+=("$2")
            ;;
        *) die "unknown option '$1'; see --help" ;;
        esac
        shift 2
    done
    [[ $port =~ ^[1-9][0-9]{0,4}$ && $port -le 65535 ]] || die "'$port' is not a port"
    dir=$(realpath -m "${dir:-$ROOT/build/hive-$port}")
}

# Turns KEY=VALUE lines into a Hadoop configuration file, in which the last value of a key wins.
to_xml() {
    echo '<configuration>'
    sed -E 's/&/\&amp;/g; s/</\&lt;/g
        s|^([^=]*)=(.*)|  <property><name>\1</name><value>\2</value></property>|'
    echo '</configuration>'
}

write_settings() {
    local text name
    text=$(entries "$ROOT"/scripts/conf/{hive,local}.properties)
    text=${text//@DIR@/"$dir"}
    text=${text//@PORT@/"$port"}
    for name in core hive tez; do
        (umask 077 && printf '%s\n' "$text" "${settings[@]}" | to_xml >"$dir/conf/$name-site.xml")
    done
    cp "$ROOT/scripts/conf/log4j2.properties" "$dir/conf/hive-log4j2.properties"
}

listening() {
    [[ -n $(ss -Hltn "sport = :$port") ]]
}

# Prints the server's process id if it is running. Its start time tells it from a later process
# that was given the same id.
server_pid() {
    local pid started stat
    [[ -f $dir/server.pid ]] && read -r pid started <"$dir/server.pid" &&
        read -ra stat 2>/dev/null <"/proc/$pid/stat" &&
        [[ ${stat[2]} != Z && ${stat[21]} == "$started" ]] && echo "$pid"
}

launch() {
    local options package
    read -ra options <<<"${LOCAL_HIVE_JAVA_OPTS:-}"
    for package in io lang lang.reflect net nio text time util util.concurrent \
        util.concurrent.atomic util.regex; do
        options+=("--add-opens=java.base/java.$package=ALL-UNNAMED")
    done
    cd "$dir"
    # The parallel collector is the one that Tez gives its tasks on a cluster.
    CLASSPATH=$dir/conf:$(<"$CACHE/hive-$version.classpath")${LOCAL_HIVE_CLASSPATH:+:$LOCAL_HIVE_CLASSPATH} \
        setsid "$(java_home 17)/bin/java" "-Xmx$heap" -XX:+UseParallelGC \
        "-Djava.io.tmpdir=$dir/tmp" -Dderby.system.durability=test \
        "-Dlog4j.configurationFile=$dir/conf/hive-log4j2.properties" "${options[@]}" \
        org.apache.hive.service.server.HiveServer2 </dev/null &>server.log &
    echo "$! $(cut -d' ' -f22 "/proc/$!/stat")" >server.pid
}

await_server() {
    local deadline=$((SECONDS + 300))
    until listening; do
        # A server that fails to start stays alive, to try again a minute later.
        if ! server_pid >/dev/null || ((SECONDS > deadline)) ||
            grep -qs 'Error starting HiveServer2' "$dir/server.log"; then
            stop
            tail -n 40 "$dir/server.log" >&2
            die "the server did not start; its log is $dir/server.log"
        fi
        sleep 0.3
    done
}

start() {
    [[ -f $ROOT/scripts/runtimes/hive-$version.xml ]] || die "no such Hive version: $version"
    "$ROOT/scripts/setup.sh" build "hive-$version"
    ! server_pid >/dev/null || die "a server is already running in $dir"
    ! listening || die "port $port is in use; choose another with --port"
    mkdir -p "$dir"/{conf,tmp}
    write_settings
    launch
    await_server
    echo "jdbc:hive2://127.0.0.1:$port/default"
}

stop() {
    local pid deadline=$((SECONDS + 10))
    pid=$(server_pid) || return 0
    kill -TERM -- "-$pid"
    while server_pid >/dev/null; do
        ((SECONDS < deadline)) || kill -KILL -- "-$pid" || true
        sleep 0.2
    done
    rm "$dir/server.pid"
}

case ${1:-} in
start | stop)
    parse_options "${@:2}"
    "$1"
    ;;
-h | --help) usage ;;
*) usage >&2 && exit 2 ;;
esac
