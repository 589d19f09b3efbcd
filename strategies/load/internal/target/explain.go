package target

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	mysqldriver "github.com/go-sql-driver/mysql"
	"github.com/jackc/pgx/v5/pgconn"
)

// Explain returns a database's error as the user should read it: with its
// details, without its place in a batch, and with the table under its final name.
func Explain(err error, staging, table string) error {
	message := err.Error()
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		message = strings.Replace(message, refusal.Error(), strings.TrimSuffix(fmt.Sprintf("%.300s: %.300s", refusal.Message, strings.TrimSuffix(refusal.Detail, ".")), ": "), 1)
	}
	if refusal, ok := errors.AsType[*mysqldriver.MySQLError](err); ok {
		message = strings.Replace(message, refusal.Error(), regexp.MustCompile(` at row \d+$`).ReplaceAllString(refusal.Message, ""), 1)
	}
	if staging != "" {
		message = strings.NewReplacer(staging+"_keyed", table, staging, table).Replace(message)
	}
	return explainedError{message, err}
}

type explainedError struct {
	message string
	cause   error
}

func (e explainedError) Error() string { return e.message }
func (e explainedError) Unwrap() error { return e.cause }

// Answered reports whether an error is a server's refusal of a statement, which therefore had no effect.
func Answered(err error) bool {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.SeverityUnlocalized == "ERROR"
	}
	// These two states tell of a connection that is closing, or that was killed.
	refusal, ok := errors.AsType[*mysqldriver.MySQLError](err)
	return ok && !slices.Contains([]string{"08", "70"}, string(refusal.SQLState[:2]))
}
