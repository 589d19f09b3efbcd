package column

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/records"
)

// checkJSON refuses what a parsed document would lose. Whether the text is JSON at all is the server's to say.
func (c *Column) checkJSON(text []byte) error {
	// The keys of all open objects stand in one list, and starts says where each object's begin.
	keys, starts := make([][]byte, 0, 32), make([]int, 0, 8)
	var lastString []byte
	for i := 0; i < len(text); i++ {
		switch b := text[i]; {
		case b == '"':
			start := i
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
			lastString = text[start:min(i+1, len(text))]
		case b == ':':
			keys = append(keys, unescapeKey(lastString))
		case b == '{':
			starts = append(starts, len(keys))
		case b == '}' && len(starts) > 0:
			start := starts[len(starts)-1]
			if err := checkDistinct(keys[start:]); err != nil {
				return err
			}
			keys, starts = keys[:start], starts[:len(starts)-1]
		case c.Binary && b-'0' <= 9:
			rest := bytes.TrimLeft(text[i:], "0123456789.eE+-")
			number := text[i : len(text)-len(rest)]
			if !keepsDigits(number, i > 0 && text[i-1] == '-') {
				return fmt.Errorf("holds the number %s, which would be rounded", records.Excerpt(number))
			}
			i += len(number) - 1
		}
	}
	return nil
}

func unescapeKey(quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted
	}
	var key string
	_ = json.Unmarshal(quoted, &key) // The server refuses a bad escape.
	return []byte(`"` + key + `"`)
}

func checkDistinct(keys [][]byte) error {
	slices.SortFunc(keys, bytes.Compare)
	for i := 1; i < len(keys); i++ {
		if bytes.Equal(keys[i-1], keys[i]) {
			return fmt.Errorf("has the key %.60s twice in one object, and would lose one of its values", keys[i])
		}
	}
	return nil
}

// keepsDigits reports whether a number without its sign is a 64-bit integer, or reads back the same from a float64.
func keepsDigits(number []byte, negative bool) bool {
	if len(number) <= floatDigits && !bytes.ContainsAny(number, "eE") {
		return true
	}
	if whole, err := strconv.ParseUint(string(number), 10, 64); err == nil && (!negative || whole <= 1<<63) {
		return true
	}
	digits := func(number string) string {
		mantissa, _, _ := strings.Cut(strings.ToLower(number), "e")
		return strings.Trim(strings.ReplaceAll(mantissa, ".", ""), "0")
	}
	value, _ := strconv.ParseFloat(string(number), 64)
	return digits(string(number)) == digits(strconv.FormatFloat(value, 'e', -1, 64))
}
