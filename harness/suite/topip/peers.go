package topip

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/peer"
	"github.com/bulkbench/bulkbench/harness/suite/internal/cases"
	"github.com/bulkbench/bulkbench/harness/suite/internal/peers"
)

const sortPeerName = "sort-uniq"

// peers returns the other tools. They group by an address's text and check
// nothing, which is less work than the strategies do, and enough for these fixtures.
func (in addressInput) peers(ctx context.Context, path string, p harness.Params, want []byte) []harness.Peer {
	if in.pipe {
		path = "/dev/stdin"
	}
	peers := []harness.Peer{
		peers.DuckDB(ctx, cases.Threads(p), in.duckDBQuery(path, p.Memory)),
		peers.Polars(ctx, cases.Threads(p), in.polarsScript(), path),
	}
	if in.Shape != datagen.AddressCSV { // cut knows nothing of quotes
		peers = append(peers, in.sortPeer(ctx, path, p))
	}
	for i := range peers {
		peers[i].Answer = forgiveTies(want)
	}
	return peers
}

func (in addressInput) duckDBQuery(path string, memory int64) string {
	form := map[datagen.AddressShape]string{
		datagen.AddressList: `quote='', columns={ip: 'VARCHAR'}`,
		datagen.AddressLog:  `quote='', delim=' ', strict_mode=false, columns={ip: 'VARCHAR'}`,
		datagen.AddressCSV:  `quote='"', escape='"', columns={t: 'VARCHAR', note: 'VARCHAR', ip: 'VARCHAR', size: 'VARCHAR'}`,
	}[in.Shape]
	query := fmt.Sprintf(`SELECT ip, count(*) AS n FROM read_csv(%s, header=false, auto_detect=false, buffer_size=4000000, %s)
GROUP BY ip ORDER BY n DESC LIMIT 100`, peers.DuckDBPath(path), form)
	if memory > 0 {
		return fmt.Sprintf("SET memory_limit='%dB';\n%s", peerShare(memory), query)
	}
	return query
}

// peerShare is how much of a cap on the whole process a peer is told to use for its buffers.
func peerShare(memory int64) int64 { return memory * 3 / 4 }

func (in addressInput) polarsScript() string {
	source, form := "sys.argv[1], glob=False", `separator=" ", quote_char=None, truncate_ragged_lines=True, schema={"ip": pl.String}`
	if in.pipe {
		source = "sys.stdin.buffer.read()"
	}
	if in.Shape == datagen.AddressCSV {
		form = `schema=dict.fromkeys(["t", "note", "ip", "size"], pl.String)`
	}
	return fmt.Sprintf(`top = pl.scan_csv(%s, has_header=False, %s).group_by("ip").len().top_k(100, by="len")
sys.stdout.write(top.collect(engine="streaming").write_csv(include_header=False))`, source, form)
}

func (in addressInput) sortPeer(ctx context.Context, path string, p harness.Params) harness.Peer {
	for _, tool := range []peer.Tool{peer.Sort, peer.Uniq, peer.Awk} {
		if _, err := tool.Find(ctx); err != nil {
			return harness.Peer{Name: sortPeerName, Missing: err.Error()}
		}
	}
	// The two sorts run at once, and share the memory.
	buffer := int64(4e9)
	if p.Memory > 0 {
		buffer = peerShare(p.Memory) / 2
	}
	read := `cat`
	if in.gzip {
		read = `gzip -dc`
	}
	read += ` <"$1"`
	if in.CRLF {
		read += ` | tr -d '\r'`
	}
	if in.Shape == datagen.AddressLog {
		read += ` | cut -d' ' -f1`
	}
	sort := fmt.Sprintf("sort -S %dK --parallel=%d", buffer>>10, cases.Threads(p))
	script := fmt.Sprintf(`%s | %s | uniq -c | %s -r | awk '{print $2 "," $1} NR == 100 {exit}'`, read, sort, sort+" -n")
	pipeline := peers.Of(ctx, peer.Sh, "-c", script, "sh", path)
	pipeline.Name, pipeline.Env = sortPeerName, []string{"LC_ALL=C"}
	return pipeline
}

// forgiveTies accepts a ranking that differs from want only in how it breaks ties,
// since no peer orders addresses by number.
func forgiveTies(want []byte) harness.AnswerFunc {
	return func(_ context.Context, output string) ([]byte, error) {
		got, err := os.ReadFile(output)
		if err == nil && slices.Equal(blindToTies(string(got)), blindToTies(strings.TrimPrefix(string(want), "ip,count\n"))) {
			return want, nil
		}
		return got, err
	}
}

// blindToTies sorts "ip,count" lines, and leaves out the addresses at the lowest count: any others with that count would do.
func blindToTies(ranking string) []string {
	lines := strings.Fields(ranking)
	var lowest string
	for _, line := range lines {
		_, count, _ := strings.Cut(line, ",")
		if lowest == "" || len(count) < len(lowest) || len(count) == len(lowest) && count < lowest {
			lowest = count
		}
	}
	for i, line := range lines {
		if strings.HasSuffix(line, ","+lowest) {
			lines[i] = lowest
		}
	}
	slices.Sort(lines)
	return lines
}
