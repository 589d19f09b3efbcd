package blocks

import (
	"bytes"
	"strings"
	"testing"
)

func TestRangesGiveEachLineOnce(t *testing.T) {
	const text = "one\n\nthree\na longer line\nlast"
	for _, content := range []string{text, "\ufeff" + text, gzipped(text)} {
		source := tempFile(t, content)
		for step := int64(1); step < 20; step++ {
			var got string
			for start := int64(0); start < int64(len(content)); start += step {
				part, err := reassemble(t, source.Range(start, start+step), Plan{BlockSize: 5})
				if got += part; err != nil {
					t.Fatal(err)
				}
			}
			if got != text+"\n" {
				t.Errorf("%.5q in steps of %d: got %q", content, step, got)
			}
		}
	}
}

func TestBlocksKnowTheirOffsets(t *testing.T) {
	text := "\ufeff" + strings.Repeat("one\n\nthree\n"+strings.Repeat("x", 40)+"\n", 20)
	source := tempFile(t, text)
	everyPlan(t, 16, func(t *testing.T, plan Plan) {
		plan.Advance = func(state any, data []byte) any {
			before, _ := state.(string)
			return before + string(data)
		}
		err := scanLines(t.Context(), source, plan, func(_ int, b *Block) error {
			before, _ := b.State.(string)
			if !strings.HasPrefix(text[b.Offset:], string(b.Data)) || "\ufeff"+before != text[:b.Offset] {
				t.Errorf("%q at %d, after %q", b.Data, b.Offset, before)
			}
			return nil
		})
		if err != nil {
			t.Error(err)
		}
	})
}

func TestDropLastLines(t *testing.T) {
	body := strings.Repeat("row\n", 3*tailStep/4)
	for _, c := range []struct {
		text string
		n    int
		want string
	}{
		{"a\nb\ntotal", 1, "a\nb\n"},
		{"a\nb\n\nend\n\n\n", 2, "a\n"},
		{"a\nb\n", 3, ""},
		{body + strings.Repeat("x", 2*tailStep) + "\n", 1, body},
		{"a\n" + body, len(body) / 4, "a\n"},
	} {
		for _, source := range []Source{tempFile(t, c.text), Stream("pipe", strings.NewReader(c.text))} {
			in, err := Open(t.Context(), source, "")
			if err == nil {
				defer in.Close()
				err = in.DropLastLines(c.n, func(line []byte) bool { return len(bytes.TrimSpace(line)) == 0 })
			}
			if err != nil {
				t.Fatal(err)
			}
			if got, err := in.Peek(t.Context(), len(c.text)); err != nil || string(got) != c.want {
				t.Errorf("%.20q without %d, from %s: got %.20q, %v", c.text, c.n, source.Name, got, err)
			}
		}
	}
}
