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
	"math"
	"math/bits"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"time"
	"unicode"
	"unicode/utf8"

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
	// wantsRequest says that a column is part of the request.
	wantsRequest bool

	text             []byte
	rows             *logRows
	marks, questions []uint32
	decoded          []byte
	// isoTime is the last time converted, and loggedTime how it was written.
	loggedTime, isoTime []byte
}

var combinedMarks, questionMark = vector.NewByteSet("\"\\\n"), vector.NewByteSet("?")

func newCombinedParser(columns []string, kernels vector.Kernels) func([]byte, *logRows) {
	p := &combinedParser{kernels: kernels}
	for _, name := range columns {
		column := slices.Index(combinedNames, name)
		p.columns, p.wantsRequest = append(p.columns, column), p.wantsRequest || column >= methodColumn && column <= queryColumn
	}
	return p.parse
}

func (p *combinedParser) parse(text []byte, rows *logRows) {
	p.text, p.rows = text, rows
	p.marks = p.kernels.FindAll(text, combinedMarks, offsetsFor(text, p.marks))
	p.questions = p.questions[:0]
	if p.wantsRequest {
		p.questions = p.kernels.FindAll(text, questionMark, offsetsFor(text, p.questions))
	}
	p.questions = append(p.questions, math.MaxUint32)
	for start, marks, questions := 0, p.marks, p.questions; len(marks) > 0; {
		n := 0
		for text[marks[n]-1] == '"' {
			n++
		}
		quotes, escapes := marks[:n], text[marks[n]-1] == '\\'
		if escapes {
			for text[marks[n]-1] != '\n' {
				n++
			}
			quotes = unescapedQuotes(text, marks[:n])
		}
		next := marks[n]
		if err := p.parseLine(start, int(next), int(questions[0])-1, quotes, escapes); err != nil && len(bytes.TrimSpace(text[start:next])) > 0 {
			rows.reject(start, err)
		}
		// Whether a line has a query cannot be predicted, so its first question mark is dropped without a branch.
		for questions = questions[(uint64(questions[0])-uint64(next))>>63:]; questions[0] < next; {
			questions = questions[1:]
		}
		start, marks = int(next), marks[n+1:]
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

// parseLine is given the offset of the next question mark, and the one that follows each quote.
func (p *combinedParser) parseLine(start, next, question int, quotes []uint32, escapes bool) error {
	text := p.text
	// Apache writes an empty user as "".
	for len(quotes) > 0 && (int(quotes[0]) < start+len(`[] "`) || string(text[quotes[0]-3:quotes[0]-1]) != "] ") {
		quotes = quotes[1:]
	}
	if len(quotes) < 2 || len(quotes)%2 != 0 {
		return errNotCombined
	}
	timeEnd, status, end := int(quotes[0])-len(`] "`), int(quotes[1])+1, contentEnd(text, start, next)
	size := status + len("200 ")
	if size >= end || text[status-1] != ' ' || text[size-1] != ' ' {
		if size = status + len("- "); size >= end || string(text[status-1:size]) != " - " {
			return errNotCombined
		}
	}
	var method, target, targetEnd int
	if p.wantsRequest {
		method, target, targetEnd = splitRequest(text, int(quotes[0]), int(quotes[1])-1)
		if question < target {
			question = indexFrom(text, target, targetEnd, '?')
		}
	}
	spans := p.rows.addUnset(start, next)
	for i, column := range p.columns {
		var from, to int
		var err error
		switch column {
		case ipColumn, userColumn:
			from, to, err = findClient(text, start, timeStart(text, start, timeEnd), column)
		case timeColumn:
			if err = p.convertTime(text[timeStart(text, start, timeEnd):timeEnd]); err == nil {
				p.rows.setText(i, p.isoTime)
				continue
			}
		case methodColumn:
			from, to = method, max(target-1, method)
		case pathColumn:
			from, to = target, min(question, targetEnd)
		case queryColumn:
			from, to = min(question+1, targetEnd), targetEnd
		case statusColumn:
			from, to = status, size-1
		case bytesColumn:
			if from, to = size, indexFrom(text, size, end, ' '); string(text[from:to]) == "-" { // Apache's way of writing none
				p.rows.setText(i, []byte("0"))
				continue
			}
		default:
			from, to, err = findQuoted(text, size, end, quotes[2:], column)
		}
		switch {
		case err != nil:
			p.rows.drop()
			return err
		case escapes && bytes.IndexByte(text[from:to], '\\') >= 0:
			p.decoded = appendUnescapedLog(p.decoded[:0], text[from:to])
			p.rows.setText(i, p.decoded)
		default:
			spans[2*i], spans[2*i+1] = uint32(from), uint32(to)+1
		}
	}
	return nil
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

var logEscapes = [256]byte{'"': '"', '\\': '\\', 'n': '\n', 'r': '\r', 't': '\t'}

// appendUnescapedLog undoes Apache's \" and nginx's \x22. Clients send any bytes they like, so those
// that are not UTF-8, and control characters other than tabs and line ends, stay as they were logged.
func appendUnescapedLog(dst, logged []byte) []byte {
	for len(logged) > 0 {
		if len(logged) > 1 && logged[0] == '\\' && logEscapes[logged[1]] != 0 {
			dst, logged = append(dst, logEscapes[logged[1]]), logged[2:]
		} else if r, length := hexRune(logged); length > 0 {
			dst, logged = utf8.AppendRune(dst, r), logged[length:]
		} else {
			dst, logged = append(dst, logged[0]), logged[1:]
		}
	}
	return dst
}

// hexRune reads a character that is written as \xC3\xA9. The length is zero if there is none to decode.
func hexRune(logged []byte) (r rune, length int) {
	const escape = len(`\x00`)
	encoded := make([]byte, 0, utf8.UTFMax)
	for ; len(logged) >= escape && string(logged[:2]) == `\x` && !utf8.FullRune(encoded); logged = logged[escape:] {
		c, err := strconv.ParseUint(string(logged[2:escape]), 16, 8)
		if err != nil {
			break
		}
		encoded = append(encoded, byte(c))
	}
	r, size := utf8.DecodeRune(encoded)
	if r == utf8.RuneError && size <= 1 || unicode.IsControl(r) && r != '\t' && r != '\n' && r != '\r' {
		return 0, 0
	}
	return r, size * escape
}
