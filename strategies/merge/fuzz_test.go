package merge

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// FuzzMerge checks that a file is treated alike wherever it stands, though its
// second copy meets the shortcuts for a header that has been seen.
func FuzzMerge(f *testing.F) {
	for _, text := range []string{
		"a,b\n1,2", "a,b\n1,\"x\ny", "a,b\n1", "a,", "a,b\r1,2\r3", "b,a\n1,2\n\n3,4\n", "b,a\n1,2,3\n", "b,a\n\"1\" ,2\"\n",
		"\ufeffB,a\r\n\"x\"\"\n\",\r\n," + strings.Repeat("long", 9), "b;a\n1,5;2\n", "b,a\n", "b,c,a\n1,2,3\n", "Title\nb,a\n1,2\n",
	} {
		f.Add("a,b\n0,0\n", text, false)
		f.Add("a,b,d\r\n0,0,0", text, true)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, first, other string, union bool) {
		var outputs [3]bytes.Buffer
		var paths []string
		for i, text := range []string{first, other, other} {
			paths = append(paths, filepath.Join(dir, string(rune('1'+i))))
			_ = os.Remove(paths[i]) // Overwriting makes ext4 wait for the disk.
			if err := os.WriteFile(paths[i], []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
			_, err := ToWriter(t.Context(), paths, &outputs[i], Options{Union: union, Strategy: "copy=blocks/fanout=serial"})
			if err != nil && i < 2 || outputs[0].Len() == 0 {
				return
			} else if err != nil {
				t.Fatalf("only the second copy is refused: %v", err)
			}
		}
		alone, once, twice := outputs[0].String(), outputs[1].String(), outputs[2].String()
		rows, ok := strings.CutPrefix(twice, once)
		if !ok || !strings.HasSuffix(once, rows) || !union && once != alone+rows {
			t.Fatalf("no copy gives %q, one %q and two %q", alone, once, twice)
		}
	})
}
