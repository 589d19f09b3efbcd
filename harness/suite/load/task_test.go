package load

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/dbserver/dbtest"
	"github.com/bulkbench/bulkbench/harness/peer"
	"github.com/bulkbench/bulkbench/strategies/database"
)

// The databases' own loaders share no code with the fixtures, so they vouch for the checksums, and the checksums for them.
func TestLoadersMeetTheChecksum(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, u database.URL) {
		db := dbtest.Open(t, u, "CREATE TABLE mine (a int)", "INSERT INTO mine VALUES (1)")
		for _, job := range []loadJob{{numbered: true}, {keyed: true}, {wide: true, keyed: true}} {
			job.dialect, job.own = u.Dialect, u.Reveal()
			w, err := job.open(t.Context(), &harness.Env{DataDir: t.TempDir(), TempDir: t.TempDir()}, harness.Params{Size: 200})
			if err != nil {
				t.Fatal(err)
			}
			table := w.Args[len(w.Args)-1]
			for _, loader := range w.Peers {
				runLoader(t, w, loader)
			}
			text, _ := os.ReadFile(w.Inputs[0])
			before, _ := w.Answer(t.Context(), "")
			dbtest.Open(t, u, "UPDATE "+table+" SET code = 'other' WHERE code = '"+strings.Split(string(text), "\n")[1][:16]+"'")
			if got, _ := w.Answer(t.Context(), ""); string(got) == string(before) {
				t.Error("the checksum missed a changed value")
			}
			if err := w.Close(); err != nil {
				t.Fatal(err)
			}
			if _, err := db.Exec("DELETE FROM " + table); err == nil {
				t.Error("the table is left in the user's database")
			}
		}
		dbtest.Open(t, u, "DELETE FROM mine")
	})
}

func TestLoadersGetNoPasswordInTheirArguments(t *testing.T) {
	for _, text := range []string{"postgres://ann:hunter2@db/shop", "postgres://db/shop?password=hunter2", "mysql://ann:hunter2@db/shop"} {
		u, _ := database.Parse(text)
		for _, loader := range (loaders{loadJob{dialect: u.Dialect}, &loadTable{url: u, name: "t"}, "codes.txt", 2}).peers(t.Context()) {
			if strings.Contains(strings.Join(loader.Command, " "), "hunter2") || !strings.Contains(strings.Join(loader.Env, " "), "hunter2") {
				t.Errorf("got %q with the environment %q", loader.Command, loader.Env)
			}
		}
	}
}

func runLoader(t *testing.T, w *harness.Workload, loader harness.Peer) {
	t.Helper()
	if loader.Missing != "" {
		if loader.Name == peer.ParallelCopy.Name { // No script of ours installs it.
			return
		}
		t.Skip(loader.Missing)
	}
	if loader.Answer == nil {
		loader.Answer = w.Answer
	}
	if err := w.Reset(t.Context()); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), loader.Command[0], loader.Command[1:]...)
	cmd.Env = append(os.Environ(), loader.Env...)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v: %s", loader.Name, err, out)
	}
	if got, err := loader.Answer(t.Context(), ""); err != nil || string(got) != string(w.Want) {
		t.Errorf("%s: got %q, %v; want %q", loader.Name, got, err, w.Want)
	}
}
