package harness

import (
	"strings"
	"testing"
)

func TestScrubbing(t *testing.T) {
	t.Parallel()
	scrub := newScrubber(nil, nil, strings.NewReplacer("hunter2", "xxxxx").Replace)
	padding := strings.Repeat(".", longestMessage-4)
	for text, want := range map[string]string{
		`got "7,/srv/ann/a.csv"`:               `got "7,a.csv"`,
		`got "7\t/srv/ann/a.csv"`:              `got "7\ta.csv"`,
		"cannot open ‘/srv/ann/a’ or `/srv/b`": "cannot open ‘a’ or `b`",
		"read=mmap/parse=simd ran 1/2":         "read=mmap/parse=simd ran 1/2",
		padding + "hunter2":                    padding + "xxxx",
	} {
		if got := scrub(text); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
