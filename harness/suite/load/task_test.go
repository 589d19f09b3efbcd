package load

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/dbserver/dbtest"
	"github.com/bulkbench/bulkbench/strategies/database"
)

// The databases' own loaders share no code with the fixtures, so they vouch for the checksums, and the checksums for them.
func TestLoadersMeetTheChecksum(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, u database.URL) {
		db := dbtest.Open(t, u, "CREATE TABLE mine (a int)", "INSERT INTO mine VALUES (1)")
		for _, job := range []loadJob{{numbered: true}, {wide: true, keyed: true}} {
			job.dialect, job.own = u.Dialect, u.Reveal()
			w, err := job.open(t.Context(), &harness.Env{DataDir: t.TempDir(), TempDir: t.TempDir()}, harness.Params{Size: 200})
			if err != nil {
				t.Fatal(err)
			}
			loader, table := w.Peers[0], w.Args[len(w.Args)-1]
			if loader.Missing != "" {
				t.Skip(loader.Missing)
			}
			if loader.Answer == nil {
				loader.Answer = w.Answer
			}
			if err := w.Reset(t.Context()); err != nil {
				t.Fatal(err)
			}
			cmd := exec.Command(loader.Command[0], loader.Command[1:]...)
			text, _ := os.ReadFile(loader.Stdin)
			cmd.Stdin, cmd.Env = strings.NewReader(string(text)), append(os.Environ(), loader.Env...)
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
			if got, err := loader.Answer(t.Context(), ""); err != nil || string(got) != string(w.Want) {
				t.Errorf("got %q, %v; want %q", got, err, w.Want)
			}
			dbtest.Open(t, u, "UPDATE "+table+" SET code = 'other' WHERE code = '"+strings.Split(string(text), "\n")[1][:16]+"'")
			if got, _ := loader.Answer(t.Context(), ""); string(got) == string(w.Want) {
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
		loader := loadJob{dialect: u.Dialect}.loader(t.Context(), &loadTable{url: u, name: "t"})
		if strings.Contains(strings.Join(loader.Command, " "), "hunter2") || !strings.Contains(strings.Join(loader.Env, " "), "hunter2") {
			t.Errorf("got %q with the environment %q", loader.Command, loader.Env)
		}
	}
}
