#!/usr/bin/env bash
# The processes behind local-hive.sh, which starts this script in the server's folder as
# `serve.sh direct` or `serve.sh isolated`, with its choices in the environment.
set -euo pipefail
# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/common.sh"
: "${runtime:?}" "${port:?}" "${heap:?}" "${java:?}" "${yarn:?}"

# Hive ships to its tasks whichever jar holds DagUtils, and Tez's local mode copies that jar again
# for every task: 40 MB and a third of a second, which a cluster pays once a node. Local tasks
# already have the server's class path, so that class gets a small jar of its own.
make_stand_in_jar() (
    local folder=org/apache/hadoop/hive/ql/exec/tez
    rm -rf stand-in
    mkdir stand-in
    cd stand-in
    "$JAVA_HOME/bin/jar" xf "$(cut -d: -f1 "$CACHE/$runtime.classpath")" "$folder/DagUtils.class"
    "$JAVA_HOME/bin/jar" cf hive-exec.jar "$folder"
)

# Becomes the server's JVM.
direct() {
    local options main=(org.apache.hive.service.server.HiveServer2)
    read -ra options <<<"${LOCAL_HIVE_JAVA_OPTS:-}"
    [[ $java == 8 ]] || options+=("@$ROOT/scripts/conf/java17.options")
    if [[ $runtime == spark-* ]]; then
        main=(org.apache.spark.deploy.SparkSubmit --properties-file conf/spark.properties
            --class org.apache.spark.sql.hive.thriftserver.HiveThriftServer2 spark-internal)
    elif [[ $runtime == hive-4.1.0 ]]; then
        main=("$ROOT/tests/harness/EmbeddedDriver.java" "$port")
    fi
    CLASSPATH=$PWD/conf:$(<"$CACHE/$runtime.classpath")${LOCAL_HIVE_CLASSPATH:+:$LOCAL_HIVE_CLASSPATH}
    if [[ $yarn == false && $runtime == hive-[34].* ]]; then
        make_stand_in_jar
        CLASSPATH=$PWD/stand-in/hive-exec.jar:$CLASSPATH
    fi
    export CLASSPATH
    # The parallel collector is the one that Tez gives its tasks on a cluster.
    exec "$JAVA_HOME/bin/java" "-Xmx$heap" -XX:+UseParallelGC "-Djava.io.tmpdir=$PWD/tmp" \
        -Dderby.system.durability=test "-Dlog4j.configurationFile=$PWD/conf/hive-log4j2.properties" \
        "${options[@]}" "${main[@]}"
}

# Containers get Hadoop and Tez from the node, and Hive from the job, as on a real cluster.
start_yarn() {
    local daemon
    rm -rf yarn
    mkdir -p yarn/lib
    cat "$CACHE/$runtime.classpath" "$CACHE/yarn.classpath" | tr : '\n' |
        grep -Ev '/(hive-|log4j-(1.2-api|slf4j-impl|web))[^/]*$' | xargs -d '\n' ln -sf -t yarn/lib
    for daemon in resourcemanager.ResourceManager nodemanager.NodeManager; do
        HADOOP_CONF_DIR=$PWD/conf "$JAVA_HOME/bin/java" -Xmx384m -XX:+UseSerialGC \
            -XX:TieredStopAtLevel=1 "-Djava.io.tmpdir=$PWD/tmp" -cp "$PWD/conf:$PWD/yarn/lib/*" \
            "-Dlog4j.configuration=file:$ROOT/scripts/conf/log4j.properties" \
            "org.apache.hadoop.yarn.server.$daemon" &>"${daemon%.*}.log" ||
            say "YARN's ${daemon#*.} ended: see ${daemon%.*}.log" &
    done
}

# The first process of the namespaces. When it ends, the kernel ends all the others.
inside() {
    local server
    ip link set lo up
    hostname localhost
    [[ $yarn == false ]] || start_yarn
    direct &
    server=$!
    (
        until listening "$port"; do sleep 0.2; done
        [[ $yarn == false ]] || until grep -qs 'Registered with ResourceManager' nodemanager.log; do
            sleep 0.2
        done
        exec socat UNIX-LISTEN:relay.sock,fork,mode=600 "TCP:127.0.0.1:$port,nodelay"
    ) &
    # Whichever process ends first, the server gets the time to close its metastore.
    wait -n || true
    kill "$server" 2>/dev/null || true
    wait "$server"
}

# For servers that ignore their bind address. They get a network of their own with only loopback,
# and one port of it is relayed to the host's loopback through a socket file.
isolated() {
    rm -f relay.sock
    (
        until [[ -S relay.sock ]]; do sleep 0.2; done
        exec socat "TCP-LISTEN:$port,bind=127.0.0.1,reuseaddr,fork,nodelay" UNIX-CONNECT:relay.sock
    ) &
    "${UNSHARE[@]}" "$0" inside &
    echo $! >namespace.pid
    # `stop` signals the whole process group, and takes the end of this shell for the end of all.
    trap '' TERM
    wait $! || true
    kill 0
}

JAVA_HOME=$(java_home "$java") || die "JDK $java was not found"
export JAVA_HOME
"$1"
