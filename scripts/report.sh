#!/usr/bin/env bash
# Writes REPORT.md and its charts from the runs recorded under results/.
set -euo pipefail
cd "$(dirname "$0")/.."

go run ./cmd/bench report results/all results/shapes --combine --markdown REPORT.md --charts results/charts >/dev/null
