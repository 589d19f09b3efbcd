#!/usr/bin/env bash
# Writes REPORT.md and its charts from the runs recorded under results/.
# Where two runs timed the same case, the later one in this list counts.
set -euo pipefail
cd "$(dirname "$0")/.."

go run ./cmd/bench report results/all results/groupmax results/ticks --combine --markdown REPORT.md --charts results/charts >/dev/null
