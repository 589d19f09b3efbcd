package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// outcome runs bench in dir, and returns all that a user would see of it.
func outcome(t *testing.T, dir string, args ...string) string {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "bench", args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	cmd.Env = append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	return fmt.Sprintf("%v\n%s\n%s", cmd.Run(), &stdout, &stderr)
}

// rows returns a header and 300 rows, of which special replaces some.
func rows(header string, row func(i int) string, special map[int]string) string {
	text := header
	for i := range 300 {
		if special[i] != "" {
			text += special[i] + "\n"
		} else {
			text += row(i) + "\n"
		}
	}
	return text
}

func TestShardsPrintWhatOneProcessDoes(t *testing.T) {
	sales := func(special map[int]string) string {
		return rows("k,note,v\n", func(i int) string { return fmt.Sprintf("k%d,\"two,\n\"\"lines\"\"\n\",%d.5", i%7, i%5) }, special)
	}
	log := func(special map[int]string) string {
		return rows("", func(i int) string { return fmt.Sprintf("10.0.0.%d - GET /", i%11) }, special)
	}
	ticks := func(special map[int]string) string {
		return rows("InstrumentID,UpdateTime,Volume\n", func(i int) string { return fmt.Sprintf("c%d,09:%02d:%02d,%d", i%3, i/60, i%60, i*i%7+10*i) }, special)
	}
	const groupmax, groupby = "groupmax --key k --value v --json", "groupby --key k --agg sum:v --agg mean:v --agg count"
	for name, test := range map[string]struct {
		command, shows string
		files          []string
	}{
		"ties":          {groupmax, `"line":`, []string{sales(nil), sales(map[int]string{250: "k1,x,9"})}},
		"columns moved": {groupmax, "k2,y,8", []string{sales(nil), "v,k,note\n8,k2,y\n"}},
		"two bad rows":  {groupmax, "line 452", []string{sales(map[int]string{150: "k1,x,many", 280: "k1"})}},
		"skipped rows":  {groupby + " --skip-bad", "skipped", []string{sales(map[int]string{20: "k1", 150: "k1,x,many", 280: "k2"})}},
		"scales":        {groupby + " --top 3", "sum_v", []string{sales(map[int]string{290: "k1,x,0.00001", 5: "k2,x,123456789012345678901"})}},
		"two units":     {groupby, "exit status 1", []string{sales(map[int]string{10: "k1,x,$5", 290: "k1,x,€5"})}},
		"total":         {groupby, "--skip-last", []string{sales(map[int]string{299: "Total,,7"})}},
		"footer":        {groupby + " --skip-last 1", "k6", []string{sales(map[int]string{299: "Total,,7"}), sales(nil) + "the end\n"}},
		"open quote":    {groupby, "exit status 1", []string{sales(map[int]string{299: `k1,"x,1`})}},
		"junk lines":    {"topip --json", "line 201", []string{log(map[int]string{200: "junk", 290: "::1"}), log(nil)}},
		"minutes":       {"ticks --top 4", "09:0", []string{ticks(nil)}},
		"bad time":      {"ticks", "line 252", []string{ticks(map[int]string{250: "c1,noon,5"})}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir, do := t.TempDir(), strings.Fields("do "+test.command)
			for i, text := range test.files {
				do = append(do, fmt.Sprint(i, ".csv"))
				if err := os.WriteFile(filepath.Join(dir, do[len(do)-1]), []byte(text), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			want := outcome(t, dir, do...)
			if !strings.Contains(want, test.shows) {
				t.Fatalf("the case does not show %q:\n%s", test.shows, want)
			}
			const silence = "<nil>\n\n"
			for i := 1; i <= 5; i++ {
				if got := outcome(t, dir, append(slices.Clip(do), fmt.Sprintf("--shard=%d/5", i), "--partials=parts")...); got != silence {
					t.Fatalf("shard %d:\n%s", i, got)
				}
			}
			if got := outcome(t, t.TempDir(), "combine", filepath.Join(dir, "parts")); got != want {
				t.Fatalf("combine:\n%s\nwant:\n%s", got, want)
			}
			for _, share := range []string{"1/2", "2/2"} {
				if got := outcome(t, dir, "combine", "parts", "--shard", share, "--partials", "merged"); got == want {
					return // It has met the bad row.
				}
			}
			if got := outcome(t, dir, "combine", "merged"); got != want {
				t.Errorf("combine in shards:\n%s\nwant:\n%s", got, want)
			}
		})
	}
}

// The partial results in testdata are of format 1. Every later program must combine them.
func TestStoredPartialsStillCombine(t *testing.T) {
	dir := t.TempDir()
	written := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	if err := errors.Join(os.CopyFS(dir, os.DirFS("testdata/partials-1")), os.Chtimes(filepath.Join(dir, "input.csv"), written, written)); err != nil {
		t.Fatal(err)
	}
	for task, flags := range map[string]string{
		"groupby":  "--key InstrumentID --agg count --agg sum:Price --agg min:Price --agg mean:Volume",
		"groupmax": "--key InstrumentID --value Price --json",
		"ticks":    "--top 5",
		"topip":    "--field Client",
	} {
		want := outcome(t, dir, strings.Fields("do "+task+" input.csv "+flags)...)
		if got := outcome(t, dir, "combine", task); got != want || !strings.HasPrefix(got, "<nil>") {
			t.Errorf("%s: got\n%s\nwant\n%s", task, got, want)
		}
	}
}
