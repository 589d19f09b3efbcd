#!/usr/bin/env bash
# Writes REPORT.md, its pages and its charts from the records under results/.
# In results/gate.tsv, a line that starts with # is a remark on how the trials ran.
set -euo pipefail
cd "$(dirname "$0")/.."

# The records come from these commands, the last under scripts/with-engines.sh:
#
#   bench all --scale full
#   bench all --shapes
#   bench run groupmax --on slurm,spark --size 2GiB --budget 85s
#
# Where two runs timed the same case, the later in this list counts.
runs=(results/all results/shapes results/cluster)

go run ./cmd/bench report "${runs[@]}" --combine --markdown REPORT.md --pages results/pages --charts results/charts >/dev/null

awk -F '\t' '
	/^#/ { remarks = remarks substr($0, 3) "\n\n"; next }
	{ trials[$1]++; failed[$1] += $2 != 0; change[$1] += $3; pairs[$1] += $4 }
	function row(build) {
		printf "| %s | %d of %d | %+.1f%% | %.0f |\n", build, failed[build], trials[build], change[build] / trials[build], pairs[build] / trials[build]
	}
	END {
		print "\n## The regression gate\n"
		print "`bench compare --fail-over 5%` beside a busy neighbour, by [this method](docs/method.md#the-regression-gate)."
		print "The slower build takes about 15% longer on a quiet machine. [Every trial](results/gate.tsv) is recorded.\n"
		printf "%s", remarks
		print "| build | trials that failed the gate | mean measured change | mean pairs |"
		print "| --- | ---: | ---: | ---: |"
		row("unchanged")
		row("slower")
	}' results/gate.tsv >>REPORT.md
