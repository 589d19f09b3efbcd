#!/usr/bin/env bash
# Writes REPORT.md, its pages and its charts from the records under results/.
set -euo pipefail
cd "$(dirname "$0")/.."

# Where two runs timed the same case, the later in this list counts.
runs=(results/all results/shapes)

go run ./cmd/bench report "${runs[@]}" --combine --markdown REPORT.md --pages results/pages --charts results/charts >/dev/null
