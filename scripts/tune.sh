#!/usr/bin/env bash
# Stands alone, so that it can be copied to a gateway host together with hive-tune.
set -euo pipefail

usage() {
    cat <<'END'
Usage: scripts/tune.sh [hive-tune flags] [--out DIR] JOB.sql...

Checks each job against the server, and writes into DIR (default tune-reports):
  JOB.report.txt   its findings, each with a fix
  JOB.init.sql     its derived settings, for `hive-tune run -i` or `beeline -i`
  summary.txt      the findings of all jobs, errors and then the costliest first

It runs no job and changes nothing on the server. The flags are those of `hive-tune check`.
The exit status is the highest that hive-tune gave. HIVE_TUNE names the program.

Example:
  scripts/tune.sh -u jdbc:hive2://hs2:10000/ --hivevar dt=2024-01-31 jobs/*.sql
END
}

refuse() {
    echo "tune.sh: $1" >&2
    exit 2
}

ask_password() {
    read -rsp 'Password: ' HIVE_TUNE_PASSWORD
    echo >&2
}

out=tune-reports jobs=() shared=() check_only=()

parse_arguments() {
    while (($#)); do
        case $1 in
        -h | --help) usage && exit ;;
        --format* | --costs* | -e | --execute*) refuse "${1%%=*} is not for this script" ;;
        --ask-password) ask_password ;;
        --sample | --fail-on=* | --min-rows=*) check_only+=("$1") ;;
        --out=*) out=${1#*=} ;;
        --password=*) HIVE_TUNE_PASSWORD=${1#*=} ;;
        --native | --silent | --allow-unapplied | --*=*) shared+=("$1") ;;
        -*)
            if [[ $1 == -p && ${2:--u} =~ ^-([unwfi]$|-[a-z]{3}) ]]; then
                ask_password
                shift
                continue
            fi
            (($# > 1)) || refuse "$1 needs a value"
            case $1 in
            --out) out=$2 ;;
            -p | --password) HIVE_TUNE_PASSWORD=$2 ;;
            -f | --file) jobs+=("$2") ;;
            --fail-on | --min-rows) check_only+=("$1" "$2") ;;
            *) shared+=("$1" "$2") ;;
            esac
            shift
            ;;
        *) jobs+=("$1") ;;
        esac
        shift
    done
    ((${#jobs[@]})) || refuse "name at least one job; see --help"
}

worst=0

# Goes on after a job's own trouble, but not when the server is out of reach.
hive_tune() {
    local status=0
    "$program" "$@" || status=$?
    ((status <= worst)) || worst=$status
    ((status < 3))
}

# Jobs of one name in different folders get different files.
declare -A taken
choose_name() {
    local base=${1##*/} number=1
    base=${base%.*}
    name=${base:-job}
    while [[ -n ${taken[$name]:-} ]]; do
        name=$base-$((++number))
    done
    taken[$name]=1
}

examine() {
    local job=$1 name report
    choose_name "$job"
    report=$out/$name.report.txt
    rm -f "$work/costs" "$out/$name.init.sql"
    if ! hive_tune check --silent "${shared[@]}" "${check_only[@]}" --costs "$work/costs" \
        -f "$job" &>"$report"; then
        cat "$report" >&2
        exit "$worst"
    fi
    if [[ -f $work/costs ]]; then
        cat "$work/costs" >>"$work/findings"
        echo "$job: $(tail -n 1 "$report"); see $report" >>"$work/jobs"
        hive_tune settings --silent "${shared[@]}" -f "$job" >"$out/$name.init.sql" 2>>"$report" ||
            exit "$worst"
    else
        echo "$job: NOT CHECKED: $(tail -n 1 "$report")" >>"$work/jobs"
    fi
}

summarize() {
    awk -F '\t' '{ print index("error warning note unchecked", $1) "\t" $0 }' "$work/findings" |
        sort -s -t $'\t' -k1,1n -k3,3nr | cut -f 4-
    [[ -s $work/findings ]] || echo "No findings."
    echo
    cat "$work/jobs"
}

parse_arguments "$@"
export HIVE_TUNE_PASSWORD
program=${HIVE_TUNE:-$(dirname "$0")/../build/hive-tune}
[[ -n ${HIVE_TUNE:-} || -x $program ]] || program=hive-tune
command -v "$program" >/dev/null || refuse "$program is not found; run make, or set HIVE_TUNE"
mkdir -p -- "$out"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
touch "$work/findings"
for job in "${jobs[@]}"; do
    examine "$job"
done
summarize | tee "$out/summary.txt"
exit "$worst"
