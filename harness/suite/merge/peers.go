package merge

import (
	"context"
	"strconv"

	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/peer"
)

// peerNeeds says what the files ask of a peer beyond dropping first lines.
type peerNeeds struct {
	// sortNames is for names that the shell does not list in natural order.
	sortNames bool
	// addLineEnds rules out tail, which would run two rows together, and matchNames also awk.
	addLineEnds, matchNames bool
	// gunzip joins the files into one stream, from which awk drops the repeats of the first line.
	gunzip bool
}

// forEachFolder runs the script $4 in every folder under $1, $3 at a time, with the CSV files as its arguments.
const forEachFolder = `mkdir -p "$2" && out=$(cd "$2" && pwd) && cd "$1" &&
find . -type d -print0 | xargs -0 -n 1 -P "$3" sh -c '
	name=$3; [ "$name" != . ] || name=${PWD##*/}
	to=$1/$name.csv script=$2
	cd "$3" || exit
	set -- *.csv
	[ -f "$1" ] || exit 0
	mkdir -p "${to%/*}" && eval "$script" >"$to"
' sh "$out" "$4"`

// mergePeers returns the peers that can give the right answer. The harness syncs their outputs inside the time.
func mergePeers(ctx context.Context, root string, workers int, needs peerNeeds) []harness.Peer {
	names, first := `printf '%s\n' "$@"`, `"$1"`
	if needs.sortNames {
		names += " | sort -V"
		first = `"$(` + names + ` | head -n 1)"`
	}
	// A folder may hold more names than one command line does.
	underHeader := `head -n 1 ` + first + ` && ` + names + ` | tr '\n' '\0' | xargs -0 `
	listed := `list=${TMPDIR:-/tmp}/$$.infile-list && ` + names + ` >"$list" && `

	var rows []harness.Peer
	add := func(tool peer.Tool, script string) {
		p := peer.Script(ctx, tool.Name, []peer.Tool{tool, peer.Xargs}, forEachFolder, root, harness.Output, strconv.Itoa(workers), script)
		found, _ := tool.Find(ctx) // The row tells of an error.
		// qsv's manual advises against its check of each file's type where speed counts.
		p.Env = append(p.Env, "TOOL="+found.Path, "QSV_SKIP_FORMAT_CHECK=1")
		rows = append(rows, p)
	}
	if needs.gunzip {
		add(peer.Awk, names+` | tr '\n' '\0' | xargs -0 gzip -dc | "$TOOL" 'NR == 1 { header = $0 } NR == 1 || $0 != header'`)
		return rows
	}
	if needs.matchNames {
		add(peer.Qsv, listed+`"$TOOL" cat rowskey "$list"`)
		return rows
	}
	if !needs.addLineEnds {
		add(peer.Tail, underHeader+`"$TOOL" -q -n +2`)
	}
	add(peer.Awk, underHeader+`"$TOOL" 'FNR > 1'`)
	add(peer.Qsv, listed+`"$TOOL" cat rows --flexible "$list"`)
	return rows
}
