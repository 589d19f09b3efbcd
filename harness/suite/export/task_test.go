package export

import (
	"bytes"
	"os"
	"testing"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness/dbserver/dbtest"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/export"
	"github.com/bulkbench/bulkbench/strategies/load"
)

func TestExportCheckPassesOnlyTheRightCells(t *testing.T) {
	f, err := datagen.Cache{Dir: t.TempDir()}.Get(t.Context(), datagen.Logins{Size: datagen.Size{Rows: 200}, Seed: 7})
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	want, err := os.ReadFile(f.Answers.Path(datagen.LoginsAnswer))
	if err != nil {
		t.Fatal(err)
	}
	db := dbtest.New(t, database.SQLite)
	if _, err := load.Run(t.Context(), blocks.File(f.Path), db, "t", load.Options{Types: loginsTypes(db.Dialect, 0), Key: []string{"id"}}); err != nil {
		t.Fatal(err)
	}
	var checker exportChecker
	passes := func(query, strategy string) bool {
		out, err := os.CreateTemp(t.TempDir(), "")
		if err != nil {
			t.Fatal(err)
		}
		defer out.Close()
		if _, err := export.Write(t.Context(), out, export.Source{DB: db, Query: query}, export.Options{Strategy: strategy, RowsPerFile: 70}); err != nil {
			t.Fatal(err)
		}
		got, err := checker.answer(t.Context(), out.Name())
		return err == nil && bytes.Equal(got, want)
	}

	for _, strategy := range export.Strategies().Ladder {
		if !passes("SELECT * FROM t", strategy) {
			t.Errorf("%s fails the check", strategy)
		}
	}
	for flaw, query := range map[string]string{
		"a missing row":    "SELECT * FROM t WHERE id != 150",
		"two rows swapped": "SELECT * FROM t ORDER BY iif(id = 70, 71.5, id)",
		"dates as text":    "SELECT id, user_id, user_name, logged_in_at || '' AS logged_in_at, ip, city, client, succeeded, seconds, session FROM t",
		"NULL as text":     "SELECT id, user_id, user_name, logged_in_at, ip, ifnull(city, '') AS city, client, succeeded, seconds, session FROM t",
	} {
		if passes(query, "") {
			t.Errorf("%s passes the check", flaw)
		}
	}
}
