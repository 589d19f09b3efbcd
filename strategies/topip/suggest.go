package topip

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/option"
	"github.com/bulkbench/bulkbench/strategies/records"
	"github.com/bulkbench/bulkbench/strategies/topip/internal/address"
)

var anyParser = address.SWAR()

// askForFormat refuses a log whose lines do not start with the address, and whose format tells where that is.
func askForFormat(ctx context.Context, in *blocks.Input) error {
	head, err := in.Peek(ctx, 64<<10)
	if err != nil {
		return err
	}
	switch format := records.LogFormatOf(head); format {
	case "w3c":
		return option.Errorf("%s is a W3C extended log; read it with %v", in.Name, formatOption.To(format))
	case "json":
		return option.Errorf("%s holds JSON lines; read it with %v, and name the key of the address: %v", in.Name, formatOption.To(format), suggestKeys(head))
	}
	return nil
}

// suggestKeys lists the keys that hold addresses in the first of some JSON lines to have one.
func suggestKeys(lines []byte) option.Message {
	var choices []option.Message
	var walk func(path []string, value any)
	walk = func(path []string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(value)) {
				walk(append(path, key), value[key])
			}
		case string:
			if addr, ok := anyParser.Parse(slices.Grow([]byte(value), address.Padding)); ok {
				choices = append(choices, option.Messagef("%v (%v)", fieldOption.To(strings.Join(path, ".")), addr.NetIP()))
			}
		}
	}
	for line := range bytes.Lines(lines) {
		var value any
		if len(choices) == 0 && json.Unmarshal(line, &value) == nil {
			walk(nil, value)
		}
	}
	return oneOf(choices)
}

func oneOf(choices []option.Message) option.Message {
	if len(choices) == 0 {
		return option.Messagef("no other field seems to hold one; name the right one with %v, and %v for CSV", fieldOption, option.Name("Delimiter"))
	}
	list := option.Messagef("try %v", choices[0])
	for _, choice := range choices[1:] {
		list = option.Messagef("%v or %v", list, choice)
	}
	return list
}

// A sighting is an address somewhere in a line.
type sighting struct {
	addr address.Addr
	// field counts from 1, and whole says that the address is all that it holds.
	field int
	whole bool
	// label is the text before the address, from the start of a word.
	label string
}

// addressStarts yields the offsets of the addresses in a line that are not part of a longer word.
func addressStarts(line []byte) iter.Seq2[int, address.Addr] {
	return func(yield func(int, address.Addr) bool) {
		for at := 0; at < len(line); at++ {
			if addr, length := anyParser.Leading(line[at:]); length > 0 && !yield(at, addr) {
				return
			}
			for at < len(line) && !beforeAddress[line[at]] {
				at++
			}
		}
	}
}

var beforeAddress = [256]bool{' ': true, '\t': true, ',': true, ';': true, '|': true, '=': true, '"': true, '\'': true, '[': true, '(': true, '<': true}

func holdsAddress(line []byte) bool {
	for range addressStarts(line) {
		return true
	}
	return false
}

func isBlank(r rune) bool { return r <= ' ' }

// sightings returns the addresses of a line whose fields part at blanks.
func sightings(line []byte) (found []sighting) {
	for at, addr := range addressStarts(line) {
		start := bytes.LastIndexFunc(line[:at], isBlank) + 1
		fields := bytes.FieldsFunc(line[:start], isBlank)
		first, whole := anyParser.Parse(address.UpToBlank(line[start:]))
		if whole = whole && first == addr; (whole || at == start) && len(fields) > 0 {
			start, at = bytes.LastIndex(line[:start], fields[len(fields)-1]), start
		}
		found = append(found, sighting{addr, len(fields) + 1, whole, string(line[start:at])})
	}
	return found
}

// isWord reports whether the label names what follows it, as "from " does and "- " does not.
func (s sighting) isWord() bool { return strings.ContainsFunc(s.label, unicode.IsLetter) }

// firstMoved finds a skipped line whose address follows the same word as that of a counted line.
func (j *job) firstMoved() (line sample, at sighting, found bool) {
	for _, counted := range sightings(j.lines.Example.padded()) {
		for i := 0; counted.field == j.position() && counted.isWord() && i < len(j.lines.Missed); i++ {
			for _, s := range sightings(j.lines.Missed[i].padded()) {
				if s.label == counted.label {
					return j.lines.Missed[i], s, true
				}
			}
		}
	}
	return line, at, false
}

// suggestion lists the ways in which the skipped lines have addresses.
func (j *job) suggestion() option.Message {
	lines := j.lines.Missed
	switch {
	case len(lines) == 0 && bytes.IndexByte(j.lines.First[0].Text, 0) >= 0:
		encoding := option.Name("Encoding")
		return option.Messagef("the input has zero bytes, so it is not text, or is UTF-16 and needs %v or %v", encoding.To("utf-16le"), encoding.To("utf-16be"))
	case j.Format.Name == "json":
		return suggestKeys(slices.Concat(collect(lines, sample.padded)...))
	case j.Format.Name != "":
		return option.Messagef("name another column with %v", fieldOption)
	}
	// The delimiter that makes the most addresses whole fields is the likeliest.
	var best choices
	for _, delimiter := range slices.Compact([]byte{j.Format.Delimiter, 0, ',', ';', '\t', '|'}) {
		if found := j.choicesWith(delimiter); found.wholeFields > best.wholeFields || best.list == nil {
			best = found
		}
	}
	slices.SortStableFunc(best.list, func(a, b choice) int { return cmp.Compare(b.lines, a.lines) })
	return oneOf(collect(best.list, func(c choice) option.Message { return option.Messagef("%v (%v)", c.how, c.sample.NetIP()) }))
}

func collect[From, To any](from []From, convert func(From) To) (to []To) {
	for _, item := range from {
		to = append(to, convert(item))
	}
	return to
}

type choices struct {
	list        []choice
	wholeFields int
}

// A choice is a way of finding addresses, with one that it finds and the number of lines on which it does.
type choice struct {
	how    option.Message
	sample address.Addr
	lines  int
}

func (c *choices) add(addr address.Addr, format string, args ...any) {
	const most = 20
	how := option.Messagef(format, args...)
	if i := slices.IndexFunc(c.list, func(known choice) bool { return known.how.String() == how.String() }); i >= 0 {
		c.list[i].lines++
	} else if len(c.list) < most {
		c.list = append(c.list, choice{how, addr, 1})
	}
}

// choicesWith finds the addresses of the skipped lines, with a delimiter between fields or, for zero, blanks.
func (j *job) choicesWith(delimiter byte) (found choices) {
	var also option.Message
	switch name := option.Name("Delimiter"); delimiter {
	case j.Format.Delimiter:
	case 0:
		also = option.Messagef(" without %v", name)
	case '\t':
		also = option.Messagef(" %v", name.To("tab"))
	default:
		also = option.Messagef(" %v", name.To(string(delimiter)))
	}
	var all []sighting
	for _, line := range j.lines.Missed {
		if delimiter == 0 {
			all = append(all, sightings(line.padded())...)
			continue
		}
		var record records.Record
		_, _ = record.Split(line.padded(), delimiter) // the fields are set even after an error
		for i, field := range record.Fields {
			if addr, ok := anyParser.Parse(slices.Grow(bytes.Clone(bytes.TrimSpace(field)), address.Padding)); ok {
				all = append(all, sighting{addr: addr, field: i + 1, whole: true})
			}
		}
	}
	fieldAfter, moves := map[string]int{}, map[string]bool{}
	for _, s := range all {
		moves[s.label] = moves[s.label] || cmp.Or(fieldAfter[s.label], s.field) != s.field
		fieldAfter[s.label] = s.field
	}
	for _, s := range all {
		if s.whole {
			found.wholeFields++
		}
		if s.isWord() && (!s.whole || moves[s.label] || strings.HasSuffix(s.label, ": ")) {
			found.add(s.addr, "%v%v", afterOption.To(s.label), also)
		} else if s.whole {
			found.add(s.addr, "%v%v", fieldOption.To(s.field), also)
		}
	}
	return found
}
