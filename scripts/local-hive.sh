#!/usr/bin/env bash
set -euo pipefail
# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

usage() {
    cat <<'EOF'
Usage: scripts/local-hive.sh start [OPTION...]
       scripts/local-hive.sh stop [--port PORT | --dir DIR]
       scripts/local-hive.sh exec [--port PORT | --dir DIR] -- COMMAND...

Runs a HiveServer2 on 127.0.0.1, without authentication. `start` installs what is missing, waits
until the server listens and prints its JDBC URL. Tables survive a restart with the same folder.

  --port PORT        default 10000
  --dir DIR          metastore, warehouse, settings and server.log; default build/hive-PORT
  --version VERSION  4.0.1 (default) or 3.1.3 on Tez, 2.3.10 on MapReduce,
                     spark-3.5.6 or spark-4.0.1 for Spark's Thrift Server,
                     or 4.1.0 for the tests' embedded driver, which has no JDBC
  --yarn             run the tasks of 4.0.1 on one YARN node, in 1 GB containers
  --java 8|17        default 17; 8 for 3.1.3, 2.3.10 and --yarn
  --heap SIZE        as for -Xmx; default 2g
  --conf KEY=VALUE   a line for hive-site.xml and Hadoop's and Tez's files; may be repeated

YARN, Spark and Hive before 4 listen on every interface, whatever they are told. They run in a
network namespace with only loopback, and PORT is relayed into it. `exec` runs a command there.

LOCAL_HIVE_JAVA_OPTS adds JVM options, and LOCAL_HIVE_CLASSPATH adds to the class path.
EOF
}

port=10000 dir='' version=4.0.1 heap=2g java='' yarn=false settings=() command=()

parse_options() {
    while (($#)); do
        case $1 in
        --yarn) yarn=true && shift && continue ;;
        --) command=("${@:2}") && break ;;
        esac
        (($# >= 2)) || die "'$1' is unknown or needs a value; see --help"
        case $1 in
        --port) port=$2 ;;
        --dir) dir=$2 ;;
        --version) version=$2 ;;
        --heap) heap=$2 ;;
        --java) java=$2 ;;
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
    [[ $dir != *[:\;,]* ]] || die "Hive cannot use a folder with ':', ';' or ',' in its path"
}

# Turns KEY=VALUE lines into a Hadoop configuration file, in which the last value of a key wins.
to_xml() {
    echo '<configuration>'
    sed -E 's/&/\&amp;/g; s/</\&lt;/g
        s|^([^=]*)=(.*)|  <property><name>\1</name><value>\2</value></property>|'
    echo '</configuration>'
}

# Sets runtime, java, isolation and groups (the files of scripts/conf that apply).
choose_runtime() {
    local usual_java=17
    runtime=hive-$version isolation=isolated groups=(hive local)
    case $version/$yarn in
    4.0.1/false | 4.1.0/false) isolation=direct ;;
    4.0.1/true) usual_java=8 groups=(hive yarn) ;;
    3.1.3/false) usual_java=8 settings=(hive.tez.container.size=1024 "${settings[@]}") ;;
    2.3.10/false) usual_java=8 settings=(hive.execution.engine=mr "${settings[@]}") ;;
    spark-3.5.6/false | spark-4.0.1/false) runtime=$version groups=(hive local spark) ;;
    */true) die "--yarn needs version 4.0.1" ;;
    *) die "no such version: $version; see --help" ;;
    esac
    java=${java:-$usual_java}
    case $java/$version in
    "$usual_java"/* | 8/4.0.1 | 8/spark-3.*) ;;
    *) die "this server cannot run on Java $java" ;;
    esac
}

write_settings() (
    local group text name
    umask 077
    text=$(for group in "${groups[@]}"; do entries "$ROOT/scripts/conf/$group.properties"; done)
    text=${text//@DIR@/"$dir"}
    text=$(printf '%s\n' "${text//@PORT@/"$port"}" "${settings[@]}")
    for name in {core,hive,mapred,tez,yarn}-site capacity-scheduler; do
        to_xml <<<"$text" >"$dir/conf/$name.xml"
    done
    sed -n '/^spark\./p' <<<"$text" >"$dir/conf/spark.properties"
    cp "$ROOT/scripts/conf/log4j2.properties" "$dir/conf/hive-log4j2.properties"
)

# Prints the server's process id if it is running. Its start time tells it from a later process
# that was given the same id.
server_pid() {
    local pid started stat
    [[ -f $dir/server.pid ]] && read -r pid started <"$dir/server.pid" &&
        read -ra stat 2>/dev/null <"/proc/$pid/stat" &&
        [[ ${stat[2]} != Z && ${stat[21]} == "$started" ]] && echo "$pid"
}

launch() {
    cd "$dir"
    rm -f namespace.pid server.log
    export runtime port heap java yarn
    setsid "$ROOT/scripts/lib/serve.sh" "$isolation" </dev/null &>server.log &
    echo "$! $(cut -d' ' -f22 "/proc/$!/stat")" >server.pid
}

await_server() {
    local deadline=$((SECONDS + 300))
    until listening "$port"; do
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
    local parts
    choose_runtime
    parts=(build "$runtime")
    [[ $java == 17 ]] || parts+=(java8)
    [[ $yarn == false ]] || parts+=(yarn)
    "$ROOT/scripts/setup.sh" "${parts[@]}"
    [[ $isolation == direct ]] || "${UNSHARE[@]}" true ||
        die "this server would listen on every interface, and no network namespace can be made here"
    ! server_pid >/dev/null || die "a server is already running in $dir"
    ! listening "$port" || die "port $port is in use; choose another with --port"
    mkdir -p "$dir"/{conf,tmp}
    [[ $version != 4.0.1 || -d $dir/metastore ]] || cp -r "$CACHE/metastore/metastore" "$dir"
    write_settings
    launch
    await_server
    [[ $version == 4.1.0 ]] || echo "jdbc:hive2://127.0.0.1:$port/default"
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

enter() {
    local user=()
    ((${#command[@]})) || die "exec needs a command after --"
    server_pid >/dev/null || die "no server is running in $dir"
    [[ -f $dir/namespace.pid ]] || exec "${command[@]}"
    ((EUID == 0)) || user=(--user --preserve-credentials)
    exec nsenter --target "$(<"$dir/namespace.pid")" --net --uts "${user[@]}" "${command[@]}"
}

case ${1:-} in
start | stop) parse_options "${@:2}" && "$1" ;;
exec) parse_options "${@:2}" && enter ;;
-h | --help) usage ;;
*) usage >&2 && exit 2 ;;
esac
