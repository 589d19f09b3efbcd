package topip

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/cases"
	"github.com/bulkbench/bulkbench/harness/peer"
	"github.com/bulkbench/bulkbench/harness/suite/internal/engines"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/topip"
)

const sortPeerName = "sort-uniq"

// firstField is a table whose one column is the start of a line, up to a space.
func firstField(in engines.Input) engines.Table {
	return engines.Table{Input: in, Delimiter: ' ', Columns: []engines.Column{{Name: "ip", Type: engines.Text}}, Wider: true}
}

// rankingQuery groups by an address's text and checks nothing, which is less work than the strategies do.
func rankingQuery(top int) engines.Query {
	sql := fmt.Sprint("SELECT ip, count(*) AS n FROM source GROUP BY ip ORDER BY n DESC LIMIT ", top)
	return engines.Query{DuckDB: sql, ClickHouse: sql, Spark: sql, Polars: fmt.Sprintf(`result = source.group_by("ip").len().top_k(%d, by="len")`, top)}
}

func fixturePeers(ctx context.Context, w *harness.Workload, in engines.Input, a datagen.Addresses) []harness.Peer {
	table := firstField(in)
	table.Wider = a.Shape == datagen.AddressLog
	if a.Shape == datagen.AddressCSV {
		table.Delimiter, table.Quotes = ',', true
		table.Columns = []engines.Column{{Name: "time"}, {Name: "note"}, table.Columns[0], {Name: "size"}}
	}
	// ClickHouse has a type for addresses, and counts faster by that than by their text.
	from, column := table.Sources(), "IPv4"
	if a.IPv6 > 0 {
		column = "String" // Its IPv6 would spell an IPv4 address differently.
	}
	switch a.Shape {
	case datagen.AddressList:
		from.ClickHouse = "SELECT ip FROM " + in.ClickHouseFile("CSV", "ip "+column)
	case datagen.AddressLog:
		from.ClickHouse = "SELECT to" + column + "(substringIndex(line, ' ', 1)) AS ip FROM " + in.ClickHouseLines()
	}
	check := cases.Accept("topip", w, sameRanking)
	query := rankingQuery(topip.DefaultK)
	peers := append(in.PeersOn(ctx, from, query, check), table.SparkPeer(ctx, query, check)...)
	if a.Shape == datagen.AddressCSV {
		return peers // cut knows nothing of quotes.
	}
	pipeline := sortPeer(ctx, in, a)
	pipeline.Answer = check
	return append(peers, pipeline)
}

func ownPeers(r harness.Request) cases.Peers {
	return engines.OwnPeers(func(ctx context.Context, w *harness.Workload, p harness.Params) ([]harness.Peer, error) {
		in, err := engines.OwnInput(ctx, r, p, blocks.ListOptions{}, "top")
		if err != nil {
			return nil, err
		}
		w.Notes = append(w.Notes, "the peers count each line's first word as it is spelled; where that is no plain address they may differ")
		query := rankingQuery(cmp.Or(cases.Flags(r).Number("top"), topip.DefaultK))
		return firstField(in).Peers(ctx, query, cases.Accept("topip", w, sameRanking)), nil
	})
}

func sortPeer(ctx context.Context, in engines.Input, a datagen.Addresses) harness.Peer {
	tools, read := []peer.Tool{peer.Sort, peer.Uniq, peer.Awk}, "cat"
	switch in.Compression {
	case datagen.Gzip:
		read = "gzip -dc"
	case datagen.Zstd:
		tools, read = append(tools, peer.Zstd), "zstd -dc"
	}
	if !in.Pipe {
		read += ` <"$1"`
	}
	if a.CRLF {
		read += ` | tr -d '\r'`
	}
	if a.Shape == datagen.AddressLog {
		read += ` | cut -d' ' -f1`
	}
	// The two sorts run at once, and share three quarters of any cap.
	buffer := cmp.Or(in.Params.Memory*3/8, 4e9)
	sort := fmt.Sprintf("sort -S %dK --parallel=%d", buffer>>10, cases.Threads(in.Params))
	script := fmt.Sprintf(`%s | %s | uniq -c | %[2]s -rn | awk '{print $2 "," $1} NR == %d {exit}'`, read, sort, topip.DefaultK)
	return peer.Script(ctx, sortPeerName, tools, script, in.Paths[0])
}

// sameRanking accepts a ranking that differs only in how it breaks ties, since no peer orders addresses by number.
func sameRanking(got, want []byte) error {
	gotRows, err := engines.Rows(got)
	if err != nil {
		return err
	}
	wantRows, err := engines.Rows(bytes.TrimPrefix(want, []byte("ip,count\n")))
	if err != nil {
		return err
	}
	return engines.Compare(withoutTies(gotRows), withoutTies(wantRows), slices.Equal)
}

// withoutTies sorts rows of an address and a count, and blanks the addresses
// at the lowest count: any others with that count would do.
func withoutTies(rows [][]string) [][]string {
	count := func(row []string) int {
		n, _ := strconv.Atoi(row[len(row)-1]) // What is no number then fails the comparison.
		return n
	}
	slices.SortFunc(rows, func(a, b []string) int { return cmp.Or(cmp.Compare(count(b), count(a)), slices.Compare(a, b)) })
	for _, row := range rows {
		if count(row) == count(rows[len(rows)-1]) {
			row[0] = ""
		}
	}
	return rows
}
