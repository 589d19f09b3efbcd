// The json format: one object a line. A kernel finds the braces, and the keys that start
// like a wanted one. The parser follows the nesting from those, and reads only wanted values.
// So a line must be one whole object, but a fault within a value that nobody wants may pass.

package records

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// isJSONLines goes by the start of the first line, since the head may not hold all of it.
func isJSONLines(head []byte) bool {
	line := firstLine(head)
	return bytes.HasPrefix(line, []byte("{")) && regexp.MustCompile(`^{\s*"[^"]*"\s*:`).Match(line)
}

// A jsonPath is a wanted name, or the part of one up to a dot.
type jsonPath struct {
	columns []int
	keys    []jsonKey
	// nestedIn is the last line on which a key without dots led here.
	nestedIn int
}

// A jsonKey leads on from the object at a path.
type jsonKey struct {
	name string
	// word holds the first bytes of the name and its closing quote, and mask says how many.
	word, mask uint64
	// plain says that the name can be written without escapes, and inWord that word then holds all of it.
	plain, inWord, dotted bool
	to                    *jsonPath
}

type jsonParser struct {
	kernels  vector.Kernels
	root     *jsonPath
	initials vector.Initials

	text    []byte
	rows    *logRows
	tokens  []uint32
	line    int
	outer   []*jsonPath
	decoded []byte
}

func newJSONParser(columns []string, kernels vector.Kernels) func([]byte, *logRows) {
	p := &jsonParser{kernels: kernels, root: new(jsonPath)}
	paths := map[string]*jsonPath{}
	for column, name := range columns {
		p.addName(name, paths)
		paths[name].columns = append(paths[name].columns, column)
	}
	return p.parse
}

// addName makes a path for each part of name up to a dot. Keys may hold dots
// too, as in {"log.level":…}, so one leads there from each shorter path.
func (p *jsonParser) addName(name string, paths map[string]*jsonPath) {
	starts, parents := []int{0}, []*jsonPath{p.root}
	for end := 0; end <= len(name); end++ {
		if end < len(name) && name[end] != '.' {
			continue
		}
		path := paths[name[:end]]
		if path == nil {
			path = new(jsonPath)
			paths[name[:end]] = path
			for i, parent := range parents {
				key := name[starts[i]:end]
				parent.keys = append(parent.keys, newJSONKey(key, i < len(parents)-1, path))
				p.initials.Add((key + `"`)[0])
			}
		}
		starts, parents = append(starts, end+1), append(parents, path)
	}
}

func newJSONKey(name string, dotted bool, to *jsonPath) jsonKey {
	plain := !strings.ContainsAny(name, "\"\\\n")
	return jsonKey{name, wordOf(name + `"`), 1<<(8*min(len(name)+1, 8)) - 1, plain, plain && len(name) < 8, dotted, to}
}

func (p *jsonParser) parse(text []byte, rows *logRows) {
	p.text, p.rows = text, rows
	p.tokens = offsetsFor(text, p.tokens)
	// A string that is open at the end of its line stops the kernel, which then starts again below.
	for start := 0; start < len(text); {
		tokens := p.kernels.JSONTokens(text[start:], &p.initials, p.tokens)
		for i, base := 0, uint32(start); base > 0 && i < len(tokens); i++ {
			tokens[i] += base
		}
		for more := true; more && start < len(text); {
			start, tokens, more = p.parseLine(start, tokens)
		}
	}
}

// parseLine returns where the next line starts, its tokens, and whether the kernel got that far.
func (p *jsonParser) parseLine(start int, tokens []uint32) (next int, rest []uint32, more bool) {
	text := p.text
	if opening := skipSpace(text, start); text[opening] == '{' && opensObject(text, opening) {
		p.line++
		p.rows.add(start, start)
		if used := p.readObject(tokens); used > 0 && text[skipSpace(text, int(tokens[used-1]))] == '\n' {
			p.rows.end(int(tokens[used]))
			return int(tokens[used]), tokens[used+1:], true
		}
		p.rows.drop()
	}
	next = start + bytes.IndexByte(text[start:], '\n') + 1
	if line := bytes.TrimSpace(text[start:next]); len(line) > 0 {
		p.rows.reject(start, notObject(line))
	}
	for len(tokens) > 0 && int(tokens[0]) < next {
		tokens = tokens[1:]
	}
	if len(tokens) == 0 {
		return next, nil, false
	}
	return next, tokens[1:], true
}

func opensObject(text []byte, brace int) bool {
	c := text[skipSpace(text, brace+1)]
	return c == '"' || c == '}'
}

func notObject(line []byte) error {
	cause := cmp.Or(json.Unmarshal(line, new(json.RawMessage)), errors.New("it is another kind of value"))
	return fmt.Errorf("the line is not one whole JSON object: %w", cause)
}

// readObject sets the columns from the object that tokens start with. It returns how many tokens that has, or zero if it is faulty.
func (p *jsonParser) readObject(tokens []uint32) (used int) {
	text, path, outer := p.text, p.root, p.outer[:0]
	// foreign counts the open objects that are on no wanted path. The value at innerAt is on the path inner.
	foreign, innerAt := 0, 0
	var inner *jsonPath
	for i := 1; i < len(tokens); i++ {
		at := int(tokens[i])
		var key *jsonKey
		switch text[at-1] {
		case '"':
			if foreign > 0 {
				continue
			}
			for word, k := wordAt(text, at), 0; k < len(path.keys); k++ {
				if next := &path.keys[k]; word&next.mask == next.word && (next.inWord || next.isAt(text, at)) {
					key = next
					break
				}
			}
			if key == nil {
				continue
			}
			at += len(key.name) + 1
		case '{':
			if at-1 == innerAt {
				outer, path = append(outer, path), inner
			} else {
				foreign++
			}
			continue
		case '}':
			switch last := len(outer) - 1; {
			case foreign > 0:
				foreign--
			case last >= 0:
				outer, path = outer[:last], outer[last]
			default:
				p.outer = outer
				return i + 1
			}
			continue
		case '\\':
			from := bytes.LastIndexByte(text[:at], '"') + 1
			if at = stringEnd(text, at-1) + 1; at == 0 {
				return 0
			}
			for i+1 < len(tokens) && int(tokens[i+1]) <= at {
				i++
			}
			if foreign > 0 || text[skipSpace(text, at)] != ':' {
				continue
			}
			if key = p.findEscaped(path, text[from:at-1]); key == nil {
				continue
			}
		default:
			return 0
		}
		switch at = skipSpace(text, at); text[at] {
		case ':':
		case ',', '}', ']': // It was no key, but a value that reads the same.
			continue
		default:
			return 0
		}
		inner, innerAt = key.to, skipSpace(text, at+1)
		if len(inner.columns) > 0 && !p.setValue(key, innerAt, tokens[i+1:]) {
			return 0
		}
	}
	return 0
}

// isAt reports whether the key is written at an offset, without escapes and with its closing quote.
func (key *jsonKey) isAt(text []byte, at int) bool {
	end := at + len(key.name)
	return key.plain && end < len(text) && text[end] == '"' && string(text[at:end]) == key.name
}

func (p *jsonParser) findEscaped(path *jsonPath, written []byte) *jsonKey {
	name, ok := appendUnescapedJSON(p.decoded[:0], written)
	p.decoded = name
	for i := range path.keys {
		if ok && path.keys[i].name == string(name) {
			return &path.keys[i]
		}
	}
	return nil
}

// setValue gives a key's columns the value at an offset, and reports whether that is well formed.
// A later key replaces an earlier one, but one with dots does not replace a nested one.
func (p *jsonParser) setValue(key *jsonKey, from int, tokens []uint32) bool {
	path, text := key.to, p.text
	if !key.dotted {
		path.nestedIn = p.line
	} else if path.nestedIn == p.line {
		return true
	}
	var to int
	if text[from] != '"' {
		if to = valueEnd(text, from); to < 0 {
			return false
		}
		if text[from] == 'n' {
			to = from
		}
	} else {
		from++
		to = from + bytes.IndexByte(text[from:], '"')
		if len(tokens) > 0 && int(tokens[0]) == from {
			tokens = tokens[1:]
		}
		// The only tokens inside a string are backslashes.
		if len(tokens) == 0 || int(tokens[0]) <= to {
			return p.setEscaped(path, from, stringEnd(text, from))
		}
	}
	for _, column := range path.columns {
		p.rows.set(column, from, to)
	}
	return true
}

func (p *jsonParser) setEscaped(path *jsonPath, from, to int) (ok bool) {
	if to < 0 {
		return false
	}
	p.decoded, ok = appendUnescapedJSON(p.decoded[:0], p.text[from:to])
	for _, column := range path.columns {
		p.rows.setText(column, p.decoded)
	}
	return ok
}
