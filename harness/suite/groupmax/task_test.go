package groupmax

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/bulkbench/bulkbench/harness/suite/internal/csvcase"
)

func TestMaximaCheck(t *testing.T) {
	save := func(text string) string {
		path := filepath.Join(t.TempDir(), "rows.csv")
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		return path
	}
	layout := csvcase.Layout{Delimiter: ';', Header: true, Columns: []string{"v", "x", "k"}, Key: "k", Value: "v"}
	check, err := maximaCheck(save("v;x;k\n9.0;;a\n2.5;;b c\n2.5;;d\n"), layout, []byte("right"))
	if err != nil {
		t.Fatal(err)
	}
	for printed, right := range map[string]bool{
		"a,9.0\nb c,2.5\nd,2.5\n":   true,
		"a,9\nd,2.5\n\"b c\",2.5\n": true,
		"":                          false,
		"a,9.0\nb c,2.5\n":          false,
		"a,9.1\nb c,2.5\nd,2.5\n":   false,
		"d,9.0\nb c,2.5\na,2.5\n":   false,
		"b c,2.5\nd,2.5\na,9.0\n":   false,
		"a,9.0\nd,2.5\nd,2.5\n":     false,
	} {
		if got, err := check(t.Context(), save(printed)); (err == nil) != right || (string(got) == "right") != right {
			t.Errorf("%q: got %q, %v", printed, got, err)
		}
	}
}
