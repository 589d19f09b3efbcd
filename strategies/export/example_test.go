package export_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"net/http"
	"os"
	"path/filepath"

	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/connect"
	"github.com/bulkbench/bulkbench/strategies/export"
)

func Example() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "example")
	check(err)
	defer os.RemoveAll(dir)
	db, err := database.Parse(filepath.Join(dir, "app.db"))
	check(err)
	pool, err := connect.Open(ctx, db)
	check(err)
	defer pool.Close()
	_, err = pool.Exec("CREATE TABLE logins (name text); INSERT INTO logins VALUES ('Zoë'), ('王芳'), ('Tom')")
	check(err)

	var zip bytes.Buffer
	result, err := export.Write(ctx, &zip, export.Source{DB: db, Table: "logins"}, export.Options{RowsPerFile: 2})
	check(err)
	fmt.Println(result.Rows, "rows in", result.Files, "workbooks")
	// Output: 3 rows in 2 workbooks
}

func ExampleNewHandler() {
	db, err := database.Parse("postgres://app@localhost/app")
	check(err)
	src := export.Source{DB: db, Table: "logins", Columns: []string{"id", "user_name", "logged_in_at"}}
	handler, err := export.NewHandler(context.Background(), src, export.HandlerOptions{})
	check(err)
	http.Handle("/logins", handler)
	fmt.Println("/logins?sort=id:desc&token=" + handler.Token())
	check((&http.Server{Addr: "localhost:8080", ConnState: export.ConnState}).ListenAndServe())
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
