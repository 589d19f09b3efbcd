package cluster_test

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/bulkbench/bulkbench/strategies/s3"
)

// TestMain runs the tests again beside real engines, in the namespaces of with-engines.sh.
func TestMain(m *testing.M) {
	if os.Getenv("BULKBENCH_ENGINES") != "" {
		os.Exit(m.Run())
	}
	const script = "../../scripts/with-engines.sh"
	if problem, err := exec.Command(script, "--check").CombinedOutput(); err != nil {
		fmt.Printf("the engines cannot be tested: %s", problem)
		if os.Getenv("CI") == "true" {
			os.Exit(1)
		}
		return
	}
	if err := runInside(script); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

func runInside(script string) error {
	dir, err := os.MkdirTemp("", "bench-engines-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := os.Chmod(dir, 0o755); err != nil {
		return err
	}
	for _, args := range [][]string{{"go", "build", "-o", dir, "../../cmd/bench"}, append([]string{script}, os.Args...)} {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), "BENCH="+filepath.Join(dir, "bench")), os.Stdout, os.Stderr
		if err := cmd.Run(); err != nil {
			return err
		}
	}
	return nil
}

const nobody = 65534

// No shell would leave this name as it is.
const input = `it's $(touch pwned); "100%" é.csv`

// A user works in a folder that holds the input.
type user struct {
	*testing.T
	dir, want string
	// Slurm tells users apart. Spark does not, and is installed in root's home.
	root bool
}

// question is slow enough for a test to find its workers.
func question(path string, more ...string) []string {
	return append([]string{"do", "groupmax", path, "--no-header", "--key=1", "--value=2", "--json", "--strategy=parse=csv/table=locked"}, more...)
}

func newUser(t *testing.T) *user {
	u := &user{T: t, dir: filepath.Join(filepath.Dir(os.Getenv("BENCH")), t.Name()+" 50%")}
	u.must(cmp.Or(os.MkdirAll(u.dir, 0o777), os.Chown(u.dir, nobody, nobody)))
	u.start("gen", "groupmax", "--shape=short", "--size=24MB", "-o", input).finish()
	u.want = u.start(question(input)...).finish()
	return u
}

func (u *user) must(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

type process struct {
	*user
	*exec.Cmd
	stdout, stderr bytes.Buffer
}

func (u *user) start(args ...string) *process {
	p := &process{user: u, Cmd: exec.CommandContext(u.Context(), os.Getenv("BENCH"), args...)}
	p.Dir, p.Stdout, p.Stderr = u.dir, &p.stdout, &p.stderr
	if !u.root {
		p.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	u.must(p.Start())
	return p
}

func (p *process) finish() string {
	p.Helper()
	if err := p.Wait(); err != nil {
		p.Fatalf("%q: %v\n%s", p.Args, err, &p.stderr)
	}
	return p.stdout.String()
}

func (p *process) wantRightAnswer() {
	p.Helper()
	if got := p.finish(); got != p.want {
		p.Errorf("%q printed\n%.300s\nwant\n%.300s", p.Args, got, p.want)
	}
}

func (p *process) wantFailure(message string) {
	p.Helper()
	if err := p.Wait(); p.ProcessState.ExitCode() != 1 || p.stdout.Len() > 0 || !strings.Contains(p.stderr.String(), message) {
		p.Errorf("%q: %v, %q; want a failure with %q", p.Args, err, &p.stderr, message)
	}
}

// upload puts the input into the store, and returns its URL.
func (u *user) upload() string {
	client, err := s3.New(u.Context())
	u.must(err)
	store, err := client.Store("s3://bench/" + u.Name())
	u.must(err)
	data, err := os.ReadFile(filepath.Join(u.dir, input))
	u.must(err)
	u.must(store.Write(u.Context(), input, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}))
	return store.String()
}

// workers lists the processes that run a shard, and fails if any command line shows the secret key.
func (u *user) workers() (pids []int) {
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range paths {
		line, _ := os.ReadFile(path)
		if bytes.Contains(line, []byte(os.Getenv("AWS_SECRET_ACCESS_KEY"))) {
			u.Errorf("the secret key stands in %q", line)
		}
		if pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path))); bytes.Contains(line, []byte("\x00--shard=")) {
			pids = append(pids, pid)
		}
	}
	return pids
}

func (u *user) await(what string, happened func() bool) {
	u.Helper()
	for start := time.Now(); !happened(); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > time.Minute+30*time.Second {
			u.Fatal("gave up waiting for", what)
		}
	}
}

// signalWorker waits for a shard to start, and sends it a signal.
func (u *user) signalWorker(signal syscall.Signal) {
	u.await("a worker", func() bool {
		pids := u.workers()
		return len(pids) > 0 && syscall.Kill(pids[0], signal) == nil
	})
}

func (u *user) slurmJobs() string {
	jobs, err := exec.CommandContext(u.Context(), "squeue", "--noheader").Output()
	u.must(err)
	return string(jobs)
}

func TestSlurmRetriesAKilledWorker(t *testing.T) {
	u := newUser(t)
	p := u.start(question(input, "--on=slurm", "--shards=3", "--partials=parts")...)
	u.signalWorker(syscall.SIGKILL)
	p.wantRightAnswer()
	u.start("combine", "parts").wantRightAnswer()
	left, _ := filepath.Glob(filepath.Join(u.dir, "*"))
	parts, _ := filepath.Glob(filepath.Join(u.dir, "parts", "*"))
	if len(left) != 2 || len(parts) != 3 {
		t.Errorf("the job left %q and %q", left, parts)
	}
}

func TestSlurmOnS3(t *testing.T) {
	u := newUser(t)
	u.start(question(u.upload(), "--on=slurm", "--shards=4", "--partials=s3://bench/slurm parts")...).wantRightAnswer()
	u.start("combine", "s3://bench/slurm parts/").wantRightAnswer()
}

func TestSlurmsRefusalAndAWorkersErrorAreShown(t *testing.T) {
	u := newUser(t)
	u.start(question(input, "--on=slurm", "--shards=2", "--partials=parts", "--engine-arg=--partition=nowhere")...).wantFailure("nvalid partition")
	u.start(question(input, "--on=slurm", "--shards=2000", "--partials=parts")...).wantFailure("MaxArraySize")
	u.start(question(input, "--on=slurm", "--shards=2", "--partials=parts", "--engine-arg=--chdir=/")...).wantFailure("no such file")
}

func TestAnInterruptCancelsTheSlurmJob(t *testing.T) {
	u := newUser(t)
	p := u.start(question(input, "--on=slurm", "--shards=3", "--partials=parts", "--engine-arg=--hold")...)
	u.await("the job", func() bool { return u.slurmJobs() != "" })
	u.must(p.Process.Signal(os.Interrupt))
	if p.wantFailure("interrupted"); u.slurmJobs() != "" {
		t.Errorf("the job is still there: %s", u.slurmJobs())
	}
}

func TestSparkOnS3RetriesAKilledWorker(t *testing.T) {
	u := newUser(t)
	u.root = true
	p := u.start(question(u.upload(), "--on=spark", "--shards=4", "--partials=parts")...)
	u.signalWorker(syscall.SIGKILL)
	p.wantRightAnswer()
	partial, err := os.ReadFile(filepath.Join(u.dir, "parts", "shard-1-of-4.partial"))
	if u.must(err); bytes.Contains(partial, []byte(os.Getenv("AWS_SECRET_ACCESS_KEY"))) {
		t.Error("the secret key stands in a partial result")
	}
}

func TestAnInterruptEndsSparksWorkers(t *testing.T) {
	u := newUser(t)
	u.root = true
	p := u.start(question(input, "--on=spark", "--shards=2", "--partials=parts")...)
	u.signalWorker(syscall.SIGSTOP)
	u.must(p.Process.Signal(os.Interrupt))
	p.wantFailure("interrupted")
	u.await("the workers to end", func() bool { return len(u.workers()) == 0 })
}

func TestDuplicateShardsAndAStoreThatStops(t *testing.T) {
	u := newUser(t)
	url := u.upload()
	store, err := strconv.Atoi(os.Getenv("BULKBENCH_S3_PID"))
	u.must(err)
	var running []*process
	for _, shard := range []string{"1/2", "2/2", "2/2", "2/2"} {
		running = append(running, u.start(question(url, "--shard="+shard, "--partials=s3://bench/twice")...))
	}
	time.Sleep(100 * time.Millisecond)
	u.must(syscall.Kill(store, syscall.SIGSTOP))
	time.Sleep(2 * time.Second)
	u.must(syscall.Kill(store, syscall.SIGCONT))
	for _, p := range running {
		if printed := p.finish() + p.stderr.String(); printed != "" {
			t.Errorf("a shard printed %q", printed)
		}
	}
	u.start("combine", "s3://bench/twice").wantRightAnswer()
	u.start(question("s3://bench/nothing")...).wantFailure("s3://bench/nothing")
	u.start(question("s3://private/x")...).wantFailure("s3://private/x")
}
