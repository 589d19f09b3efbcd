package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bulkbench/bulkbench/strategies/shard"
)

var slurm = Engine{
	Name: "slurm", Program: "sbatch", run: runOnSlurm,
	install: "run this on a login node of the cluster, or install Slurm's client (slurm-client on Debian)",
}

// The script never changes. Names and flags are its arguments, and credentials stay in the environment that sbatch passes on.
const slurmScript = `#!/bin/sh
bench=$1 task=$2 shards=$3
shift 3
export GOMAXPROCS="${SLURM_CPUS_PER_TASK:-$SLURM_CPUS_ON_NODE}"
exec "$bench" do "$task" "--shard=$SLURM_ARRAY_TASK_ID/$shards" "$@"
`

// runOnSlurm submits one job array, with an element for each shard.
func runOnSlurm(ctx context.Context, job Job, shards []int) (log string, err error) {
	dir, remove, err := tempDir(job.SharedDir)
	if err != nil {
		return "", err
	}
	defer remove()
	script := filepath.Join(dir, "shard.sh")
	if err := os.WriteFile(script, []byte(slurmScript), 0o666); err != nil {
		return "", err
	}
	// An interrupt must not lose the number of a job that has been accepted.
	answer, err := output(context.WithoutCancel(ctx), "sbatch", slices.Concat(
		[]string{"--job-name=bench-" + job.Task, "--output=" + filepath.Join(strings.ReplaceAll(dir, "%", "%%"), "%a.log")},
		job.EngineArgs,
		[]string{"--parsable", "--array=" + shard.Ranges(shards), script, job.Bench, job.Task, strconv.Itoa(job.Shards)},
		job.Args,
	)...)
	if err != nil {
		if strings.Contains(err.Error(), "Invalid job array") {
			err = fmt.Errorf("%w; use fewer shards than the cluster's MaxArraySize", err)
		}
		return "", err
	}
	id, clusterName, federated := strings.Cut(answer, ";")
	var where []string
	if federated {
		where = []string{"--clusters=" + clusterName}
	}
	if err := awaitSlurmJob(ctx, id, where); err != nil {
		if _, cancelErr := output(context.WithoutCancel(ctx), "scancel", append(where, id)...); cancelErr != nil {
			return "", fmt.Errorf("the Slurm job %s may still be running: %w", id, cancelErr)
		}
		return "", err
	}
	for _, index := range shards {
		text, _ := os.ReadFile(filepath.Join(dir, fmt.Sprint(index, ".log"))) // One that never started has none.
		log += string(text)
	}
	return log, nil
}

// awaitSlurmJob returns once no element of the job is waiting or running.
func awaitSlurmJob(ctx context.Context, id string, where []string) error {
	const patience = 5 * time.Minute // A busy or restarting controller does not answer.
	start, answered := time.Now(), time.Now()
	for {
		if err := pause(ctx, start, 100*time.Millisecond); err != nil {
			return err
		}
		left, err := output(ctx, "squeue", append(where, "--noheader", "--jobs="+id, "--format=%F")...)
		switch {
		case err == nil && !slices.Contains(strings.Fields(left), id), err != nil && strings.Contains(err.Error(), "Invalid job id"):
			return nil
		case err == nil:
			answered = time.Now()
		case errors.Is(err, exec.ErrNotFound) || time.Since(answered) > patience:
			return err
		}
	}
}

// output runs one of Slurm's commands. If that fails, the error holds what it said.
func output(ctx context.Context, program string, args ...string) (string, error) {
	text, err := exec.CommandContext(ctx, program, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s failed: %s", program, bytes.TrimSpace(exit.Stderr))
	}
	return string(bytes.TrimSpace(text)), err
}
