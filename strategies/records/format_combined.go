// The combined format of Apache and nginx, and the common format that it extends:
//
//	ip ident user [time] "request" status bytes "referer" "agent" "forwarded"
//
// A kernel finds the quotes, which fix where all else is. Only wanted columns are taken apart.

package records

import (
	"bytes"
	"errors"
	"fmt"
	"math/bits"
	"net/netip"
	"regexp"
	"slices"
	"time"

	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

var combinedNames = []string{"ip", "user", "time", "method", "path", "query", "status", "bytes", "referer", "agent", "forwarded"}

// The columns, as in combinedNames.
const (
	ipColumn = iota
	userColumn
	timeColumn
	methodColumn
	pathColumn
	queryColumn
	statusColumn
	bytesColumn
	refererColumn
	agentColumn
	forwardedColumn
)

var errNotCombined = errors.New(`the line is not in the combined or common log format: ip - user [time] "request" status bytes`)

func isCombined(head []byte) bool {
	// The first test spares CSV files the cost of compiling.
	line := firstLine(head)
	return bytes.Contains(line, []byte(`] "`)) && regexp.MustCompile(`^([^\s,;"]+,? )+[^\s,;]+ [^\s,;]+ \[[^]]+] ".*" \d{3} (\d+|-)( |$)`).Match(line)
}

type combinedParser struct {
	kernels vector.Kernels
	columns []int

	text  []byte
	rows  *logRows
	marks []uint32
	// escapes says that the text has a backslash.
	escapes bool
	// isoTime is the last time converted, and loggedTime how it was written.
	loggedTime, isoTime []byte
}

var combinedMarks = vector.NewByteSet("\"\\\n")

func newCombinedParser(columns []string, kernels vector.Kernels) func([]byte, *logRows) {
	p := &combinedParser{kernels: kernels}
	for _, name := range columns {
		p.columns = append(p.columns, slices.Index(combinedNames, name))
	}
	return p.parse
}

func (p *combinedParser) parse(text []byte, rows *logRows) {
	p.text, p.rows, p.escapes, rows.finish = text, rows, false, p.finish
	p.marks = p.kernels.FindAll(text, combinedMarks, offsetsFor(text, p.marks))
	for start, marks := 0, p.marks; len(marks) > 0; {
		n := 0
		for text[marks[n]-1] == '"' {
			n++
		}
		quotes := marks[:n]
		if text[marks[n]-1] == '\\' {
			for text[marks[n]-1] != '\n' {
				n++
			}
			quotes, p.escapes = unescapedQuotes(text, marks[:n]), true
		}
		next := int(marks[n])
		if err := p.parseLine(start, next, quotes); err != nil && len(bytes.TrimSpace(text[start:next])) > 0 {
			rows.reject(start, err)
		}
		start, marks = next, marks[n+1:]
	}
}

// unescapedQuotes drops the backslashes from a line's marks, and what they escape.
func unescapedQuotes(text []byte, marks []uint32) []uint32 {
	quotes, escaped := marks[:0], uint32(0)
	for _, next := range marks {
		switch {
		case next == escaped:
		case text[next-1] == '\\':
			escaped = next + 1
		default:
			quotes = append(quotes, next)
		}
	}
	return quotes
}

// parseLine is given the offset that follows each quote. It leaves the whole request in each column that is a part of it.
func (p *combinedParser) parseLine(start, next int, quotes []uint32) error {
	text := p.text
	// Apache writes an empty user as "".
	for len(quotes) > 0 && (int(quotes[0]) < start+len(`[] "`) || string(text[quotes[0]-3:quotes[0]-1]) != "] ") {
		quotes = quotes[1:]
	}
	if len(quotes) < 2 || len(quotes)%2 != 0 {
		return errNotCombined
	}
	status, end := int(quotes[1])+1, contentEnd(text, start, next)
	size := status + len("200 ")
	if size >= end || text[status-1] != ' ' || text[size-1] != ' ' {
		if size = status + len("- "); size >= end || string(text[status-1:size]) != " - " {
			return errNotCombined
		}
	}
	spans := p.rows.addUnset(start, next)
	for i, column := range p.columns {
		switch column {
		case methodColumn, pathColumn, queryColumn:
			spans[2*i], spans[2*i+1] = quotes[0], quotes[1]
		case statusColumn:
			spans[2*i], spans[2*i+1] = uint32(status), uint32(size)
		default:
			if err := p.setColumn(i, start, size, end, quotes); err != nil {
				p.rows.drop()
				return err
			}
		}
	}
	return nil
}

// setColumn sets a wanted column that takes some searching, given the offsets of the line and of its size.
func (p *combinedParser) setColumn(i, start, size, end int, quotes []uint32) (err error) {
	text, timeEnd := p.text, int(quotes[0])-len(`] "`)
	var from, to int
	switch column := p.columns[i]; column {
	case ipColumn, userColumn:
		from, to, err = findClient(text, start, timeStart(text, start, timeEnd), column)
	case timeColumn:
		err = p.convertTime(text[timeStart(text, start, timeEnd):timeEnd])
		p.rows.setText(i, p.isoTime)
		return err
	case bytesColumn:
		if from, to = size, indexFrom(text, size, end, ' '); string(text[from:to]) == "-" { // Apache's way of writing none
			p.rows.setText(i, []byte("0"))
			return nil
		}
	default:
		from, to, err = findQuoted(text, size, end, quotes[2:], column)
	}
	p.rows.set(i, from, to)
	return err
}

// finish narrows a request to the part that is wanted, and undoes escapes.
func (p *combinedParser) finish(i int, c *Column, rows int) {
	if column := p.columns[i]; column >= methodColumn && column <= queryColumn {
		for row := range rows {
			span := c.Bounds[row*c.Stride:][:2]
			from, to := requestPart(c.Data, int(span[0]), int(span[1])-1, column)
			span[0], span[1] = uint32(from), uint32(to)+1
		}
	}
	for row := 0; p.escapes && row < rows; row++ {
		if bytes.IndexByte(c.Text(row), '\\') >= 0 {
			c.rewrite(rows, func(dst []byte, fields *vector.Fields, row int) []byte {
				return appendUnescapedLog(dst, fields.Text(row))
			})
			return
		}
	}
}

func requestPart(text []byte, start, end, column int) (from, to int) {
	method, target, targetEnd := splitRequest(text, start, end)
	switch column {
	case methodColumn:
		return method, max(target-1, method)
	case pathColumn:
		return target, indexFrom(text, target, targetEnd, '?')
	}
	return min(indexFrom(text, target, targetEnd, '?')+1, targetEnd), targetEnd
}

// splitRequest finds the method and the target in text[from:to]. Both are empty if that is no HTTP request.
func splitRequest(text []byte, from, to int) (method, target, targetEnd int) {
	const eachByte = 0x0101010101010101
	// Most methods are a few capitals, which all have bit 6 and lack bits 5 and 7.
	target = from + bits.TrailingZeros64(wordAt(text, from)&(0xe0*eachByte)^0x40*eachByte)/8
	for text[target]-'A' < 26 || text[target] == '-' {
		target++
	}
	if target == from || text[target] != ' ' {
		return to, to, to
	}
	target++
	if end := to - len(" HTTP/1.1"); end >= target && string(text[end:end+6]) == " HTTP/" {
		return from, target, end
	}
	space := bytes.LastIndexByte(text[target:to], ' ')
	switch {
	case space >= 0 && bytes.HasPrefix(text[target+space:to], []byte(" HTTP/")):
		return from, target, target + space
	case space < 0 && text[target] == '/': // HTTP/0.9 names no version.
		return from, target, to
	}
	return to, to, to
}

const logTime = "02/Jan/2006:15:04:05 -0700"

// timeStart returns the offset after the bracket that opens the time, or the line's start if there is none.
func timeStart(text []byte, start, timeEnd int) int {
	if usual := timeEnd - len(logTime); usual > start && text[usual-1] == '[' {
		return usual
	}
	return start + bytes.LastIndexByte(text[start:timeEnd], '[') + 1
}

// findClient finds the address or the user, which stand before the time.
func findClient(text []byte, start, time, column int) (from, to int, err error) {
	userEnd := time - len(" [")
	if userEnd <= start {
		return 0, 0, errNotCombined
	}
	from, to = start, indexFrom(text, start, userEnd, ' ')
	ident := to + 1
	// A list of forwarded addresses starts with the client's.
	for ident < userEnd && ident > start+1 && text[ident-2] == ',' {
		ident = indexFrom(text, ident, userEnd, ' ') + 1
	}
	if to > from && text[to-1] == ',' {
		to--
	}
	user := ident + len("- ")
	if user >= userEnd || string(text[ident:user]) != "- " {
		if user = indexFrom(text, min(ident, userEnd), userEnd, ' ') + 1; user >= userEnd {
			return 0, 0, errNotCombined
		}
		if bytes.IndexByte(text[user:userEnd], ' ') >= 0 {
			// Apache's vhost_combined has the name of the server in front.
			if _, err := netip.ParseAddr(string(bytes.TrimSuffix(text[ident:user-1], []byte(",")))); err != nil {
				return 0, 0, errNotCombined
			}
			return findClient(text, ident, time, column)
		}
	}
	switch {
	case column == ipColumn:
		return from, to, nil
	case string(text[user:userEnd]) == `""`:
		return user, user, nil
	}
	return user, userEnd, nil
}

// convertTime sets isoTime. Neighbouring lines mostly have the same time, which is converted once.
func (p *combinedParser) convertTime(logged []byte) error {
	if len(logged) > 0 && bytes.Equal(logged, p.loggedTime) {
		return nil
	}
	t, err := time.Parse(logTime, string(logged))
	if err != nil {
		if t, err = time.Parse(time.RFC3339, string(logged)); err != nil {
			return fmt.Errorf("%s is not a time such as %s", Excerpt(logged), logTime)
		}
	}
	p.loggedTime, p.isoTime = append(p.loggedTime[:0], logged...), t.AppendFormat(p.isoTime[:0], "2006-01-02T15:04:05.999999999-07:00")
	return nil
}

// findQuoted finds one of the quoted fields that follow the size. It is empty if they stop short of that.
func findQuoted(text []byte, size, end int, quotes []uint32, column int) (from, to int, err error) {
	opens := indexFrom(text, size, end, ' ') + len(` "`)
	for field := refererColumn; len(quotes) > 0; field, quotes = field+1, quotes[2:] {
		switch {
		case int(quotes[0]) != opens && field <= agentColumn:
			return 0, 0, fmt.Errorf("another field stands where the combined log format has the %s", combinedNames[field])
		case int(quotes[0]) != opens:
			return end, end, nil
		case field == column:
			return opens, int(quotes[1]) - 1, nil
		}
		opens = int(quotes[1]) + len(` "`)
	}
	return end, end, nil
}
