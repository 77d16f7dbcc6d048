#!/usr/bin/env bash
# Usage: scripts/run-checks.sh TARGET...
# Makes the targets two at a time, each with a log of its own, and fails if any of them does.
set -euo pipefail
cd "$(dirname "$0")/.."

logs=build/logs

check() {
    local started=$SECONDS result=ok
    make "$1" </dev/null &>"$logs/$1.log" || result=FAILED
    printf '%-7s %-20s %4d s\n' "$result" "$1" $((SECONDS - started)) | tee "$logs/$1.result"
}

rm -rf "$logs"
mkdir -p "$logs"
echo "Running $# checks; their logs are in $logs"
export logs
export -f check
# shellcheck disable=SC2016 # The child shell expands its own argument.
printf '%s\n' "$@" | xargs --max-procs=2 --max-args=1 bash -c 'check "$1"' check

failed=()
for target; do
    grep -qs '^ok' "$logs/$target.result" && continue
    failed+=("$target")
    printf '\n===== The end of %s =====\n' "$logs/$target.log"
    tail -n 150 "$logs/$target.log"
done
if ((${#failed[@]})); then
    printf '\nFAILED after %d s: %s\n' "$SECONDS" "${failed[*]}"
    exit 1
fi
printf '\nPASSED: all %d checks in %d s\n' "$#" "$SECONDS"
