package cluster

import (
	"bytes"
	"context"
	_ "embed" // for the script
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

var spark = Engine{
	Name: "spark", Program: "spark-submit", run: runOnSpark,
	install: "install Spark, as with 'pip install pyspark', and a Java runtime",
}

//go:embed spark_shards.py
var sparkScript []byte

// sparkJob is what the script is told.
type sparkJob struct {
	Task      string   `json:"task"`
	Args      [][]byte `json:"args"`
	Directory []byte   `json:"directory"`
	Shards    int      `json:"shards"`
	Missing   []int    `json:"missing"`
}

// runOnSpark submits one application, with a task for each shard. Spark itself retries a task that fails.
func runOnSpark(ctx context.Context, job Job, shards []int) (log string, err error) {
	dir, remove, err := tempDir(os.TempDir())
	if err != nil {
		return "", err
	}
	defer remove()
	script := filepath.Join(dir, "bench_shards.py")
	if err := errors.Join(os.WriteFile(script, sparkScript, 0o666), writeSparkJob(dir, job, shards)); err != nil {
		return "", err
	}
	submit := exec.CommandContext(ctx, "spark-submit", slices.Concat(job.EngineArgs, []string{script, dir})...)
	// Asked to end, Spark stops the application and its executors' tasks.
	submit.Cancel = func() error { return submit.Process.Signal(syscall.SIGTERM) }
	submit.WaitDelay = 30 * time.Second
	var text bytes.Buffer
	submit.Stdout, submit.Stderr = &text, &text
	if err := submit.Run(); err != nil && ctx.Err() == nil {
		return "", fmt.Errorf("spark-submit failed: %s", errorLines(text.String()))
	}
	return text.String(), nil
}

// writeSparkJob puts the job's description into dir, and the program that Spark is to ship.
func writeSparkJob(dir string, job Job, shards []int) error {
	here, dirErr := os.Getwd()
	described := sparkJob{Task: job.Task, Directory: []byte(here), Shards: job.Shards, Missing: shards}
	for _, arg := range job.Args {
		described.Args = append(described.Args, []byte(arg))
	}
	description, jsonErr := json.Marshal(described)
	program, readErr := os.ReadFile(job.Bench)
	if err := errors.Join(dirErr, jsonErr, readErr); err != nil {
		return err
	}
	return errors.Join(os.WriteFile(filepath.Join(dir, "job.json"), description, 0o666), os.WriteFile(filepath.Join(dir, "bench"), program, 0o777))
}
