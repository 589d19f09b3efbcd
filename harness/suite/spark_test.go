package suite

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/bulkbench/bulkbench/harness"
)

// scripts/with-engines.sh provides Spark, and sets the variable.
func TestSparkSQLGivesTheRightAnswers(t *testing.T) {
	if os.Getenv("BULKBENCH_ENGINES") == "" {
		t.Skip("run it under scripts/with-engines.sh")
	}
	for _, task := range Tasks() {
		if !slices.Contains([]string{"groupby", "groupmax", "ticks", "topip"}, task.Name) {
			continue
		}
		t.Run(task.Name, func(t *testing.T) {
			c := task.Cases(harness.Request{Scale: harness.Smoke})[0]
			w, err := c.Open(t.Context(), &harness.Env{DataDir: filepath.Join(t.TempDir(), "it's [a]")}, c.Params)
			if err != nil {
				t.Fatal(err)
			}
			spark := w.Peers[slices.IndexFunc(w.Peers, func(p harness.Peer) bool { return p.On == "spark" })]
			stats := filepath.Join(t.TempDir(), "stats.json")
			spark.Command[slices.Index(spark.Command, harness.Stats)] = stats
			if got, err := answerOf(t, w, spark); err != nil || !bytes.Equal(got, w.Want) {
				t.Errorf("got %.200q, %v; want %.200q", got, err, w.Want)
			}
			if text, err := os.ReadFile(stats); !bytes.Contains(text, []byte(`"work"`)) {
				t.Errorf("it recorded %q, %v", text, err)
			}
		})
	}
}
