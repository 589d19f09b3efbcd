package engines

import (
	"context"
	_ "embed" // for the script
	"encoding/json"
	"os/exec"
	"strconv"

	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/peer"
)

//go:embed spark_query.py
var sparkScript string

// spark takes part only in a run on Spark, whose arguments for spark-submit the harness appends.
func (t Table) spark(ctx context.Context, query string) harness.Peer {
	const submit = `stats=$1; shift; printf %s "$BENCH_SPARK_SCRIPT" >query.py && exec spark-submit "$@" query.py "$stats"`
	job, _ := json.Marshal(map[string]string{ // Strings cannot fail.
		"path": t.Paths[0], "query": query, "delimiter": string(rune(t.Delimiter)), "header": strconv.FormatBool(t.Header),
		"schema": t.schema("`%s` %s", "STRING", "STRING", "BIGINT", "DOUBLE"),
	})
	p := peer.Script(ctx, "Spark-SQL", nil, submit, harness.Stats)
	p.On, p.Version, p.Env = "spark", "", []string{"BENCH_SPARK_SCRIPT=" + sparkScript, "BENCH_SPARK_JOB=" + string(job)}
	if _, err := exec.LookPath("spark-submit"); err != nil {
		p.Missing = "spark-submit is not on your PATH; scripts/install-engines.sh installs Spark"
	}
	return p
}
