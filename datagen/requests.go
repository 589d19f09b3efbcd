package datagen

import (
	"context"
	"io"
	"net/netip"
	"time"
)

// Requests is a web server's log, in the combined format at about 160 bytes a line, or as
// JSON at about 300. The first answers [ErrorsByPath], and the second [RequestsByPath].
type Requests struct {
	Seed uint64
	Size Size
	// Keys is the number of paths, and Skew that of [NewPicker].
	Keys int
	Skew float64
	// JSON writes an object a line, with the request's fields in an inner one.
	JSON bool
}

// The usual settings of [Requests].
const (
	RequestKeys = 10_000
	RequestSkew = 1.0
)

// The questions that [Requests] answers.
var (
	// ErrorsByPath keeps one line in twenty.
	ErrorsByPath   = Question{Answer: "errors-by-path.csv", Keys: []string{"path"}, Where: []string{"status>=500"}, Aggregates: []string{"count"}}
	RequestsByPath = Question{Answer: "requests-by-path.csv", Keys: []string{"request.path"}, Aggregates: []string{"count"}}
)

var (
	pathStarts     = [...]string{"/items/", "/static/img/thumb-", "/api/v2/orders/", "/blog/2026/how-we-ship-part-"}
	requestMethods = [...]string{"GET", "GET", "GET", "GET", "GET", "POST", "POST", "HEAD"}
	goodStatuses   = [...]int{200, 200, 200, 200, 200, 302, 304, 404}
	errorStatuses  = [...]int{500, 502, 503, 504}
)

// quotingAgent comes once in 500 lines. JSON and Apache escape its quotes alike.
const quotingAgent = `probe/1.0 (\"status\": 500, \"path\": \"/elsewhere\")`

// Check reports settings that are out of range.
func (q Requests) Check() error { return Form{}.check(q.Keys, q.Skew) }

// Info implements [Spec].
func (q Requests) Info() Info {
	if q.JSON {
		return Info{Name: "requests.jsonl", Version: 1, Bytes: q.Size.Estimate(300)}
	}
	return Info{Name: "requests.log", Version: 1, Bytes: q.Size.Estimate(160)}
}

// request is what one line says.
type request struct {
	client                  netip.Addr
	time                    time.Time
	method, referrer, agent string
	// page is the number in the query string, which is left out if it is zero.
	path, page, status, bytes int
}

// WriteFile implements [File].
func (q Requests) WriteFile(ctx context.Context, w io.Writer, answers Answers) (int64, error) {
	if err := q.Check(); err != nil {
		return 0, err
	}
	question, appendLine := ErrorsByPath, request.appendCombined
	if q.JSON {
		question, appendLine = RequestsByPath, request.appendJSON
	}
	paths, byPath := NewPicker(q.Keys, q.Skew), make([]totals, q.Keys)
	type fact struct{ path, status int }
	stream := Stream[fact]{Seed: q.Seed, Size: q.Size}
	stream.Row = func(buf []byte, r *Rand, row int64) ([]byte, fact) {
		line := drawRequest(r, row, paths)
		return appendLine(line, buf), fact{line.path, line.status}
	}
	stream.Keep = func(lines []fact) error {
		for _, line := range lines {
			if q.JSON || line.status >= 500 {
				byPath[line.path].add(0)
			}
		}
		return nil
	}
	rows, err := stream.Write(ctx, w)
	if err != nil || !answers.Wanted() {
		return rows, err
	}
	groups := groupsOf(byPath, func(path int) []string { return []string{string(appendPath(nil, path))} })
	return rows, question.save(answers, groups, 1)
}

func drawRequest(r *Rand, row int64, paths *Picker) request {
	client := r.Uint64()
	line := request{
		client: netip.AddrFrom4([4]byte{byte(client), byte(client >> 8), byte(client >> 16), byte(client >> 24)}),
		time:   time.Unix(logStart+row/linesPerSecond, 0).UTC(),
		method: requestMethods[r.N(len(requestMethods))], referrer: referrers[r.N(len(referrers))], agent: userAgents[r.N(len(userAgents))],
		path: paths.Pick(r), status: goodStatuses[r.N(len(goodStatuses))], bytes: r.N(50_000),
	}
	if r.N(4) == 0 {
		line.page = 1 + r.N(200)
	}
	if r.N(20) == 0 {
		line.status = errorStatuses[r.N(len(errorStatuses))]
	}
	if r.N(500) == 0 {
		line.agent = quotingAgent
	}
	return line
}

func appendPath(buf []byte, path int) []byte {
	return appendNatural(append(buf, pathStarts[path%len(pathStarts)]...), path/len(pathStarts))
}

func (l request) appendCombined(buf []byte) []byte {
	buf = l.time.AppendFormat(append(l.client.AppendTo(buf), " - - ["...), logTimeLayout)
	buf = appendPath(append(append(append(buf, `] "`...), l.method...), ' '), l.path)
	if l.page > 0 {
		buf = appendNatural(append(buf, "?page="...), l.page)
	}
	buf = appendNatural(append(buf, ` HTTP/1.1" `...), l.status)
	buf = appendNatural(append(buf, ' '), l.bytes)
	buf = append(append(buf, ` "`...), l.referrer...)
	return append(append(append(buf, `" "`...), l.agent...), "\"\n"...)
}

func (l request) appendJSON(buf []byte) []byte {
	buf = l.time.AppendFormat(append(buf, `{"level":"info","time":"`...), time.RFC3339)
	buf = l.client.AppendTo(append(buf, `","request":{"remote_ip":"`...))
	buf = append(append(buf, `","method":"`...), l.method...)
	buf = appendPath(append(buf, `","host":"shop.example.org","path":"`...), l.path)
	if l.page > 0 {
		buf = appendNatural(append(buf, `","query":"page=`...), l.page)
	}
	buf = append(append(buf, `","headers":{"Referer":["`...), l.referrer...)
	buf = append(append(buf, `"],"User-Agent":["`...), l.agent...)
	buf = appendNatural(append(buf, `"]}},"status":`...), l.status)
	return append(appendNatural(append(buf, `,"size":`...), l.bytes), "}\n"...)
}
