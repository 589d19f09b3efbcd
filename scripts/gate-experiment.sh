#!/usr/bin/env bash
# Tries the regression gate beside a busy neighbour, on an unchanged build and on a slower one.
# Each trial prints the build, the gate's exit status, the measured change in percent, and the number of pairs.
#
#   scripts/gate-experiment.sh 20 >results/gate.tsv
set -euo pipefail
cd "$(dirname "$0")/.."
trials=${1:?give the number of trials}
work=${XDG_CACHE_HOME:-$HOME/.cache}/bulkbench-gate

go build -o "$work/unchanged" ./cmd/bench
go build -o "$work/slower" ./scripts/slowbench

# The neighbour takes a core for up to a second, rests for up to a second, and so on.
while :; do
	timeout "0.$((RANDOM % 9 + 1))" sha256sum /dev/zero || true
	sleep "0.$((RANDOM % 10))"
done >/dev/null &
neighbour=$!
trap 'kill $neighbour' EXIT

for ((trial = 0; trial < trials; trial++)); do
	for build in unchanged slower; do
		"$work/$build" run groupmax --case wide --size 200MB --against "$work/unchanged" \
			--data-dir "$work/data" --out "$work/run" --force >/dev/null
		status=0
		table=$("$work/unchanged" compare "$work/run" --fail-over 5% --markdown) || status=$?
		awk -F '|' -v build=$build -v status=$status '/^\| groupmax/ { print build "\t" status "\t" $5 + 0 "\t" $7 + 0 }' <<<"$table"
	done
done
