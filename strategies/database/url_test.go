package database

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for _, c := range []struct {
		text, public, password string
		dialect                Dialect
	}{
		{"data/my file?.db", "data/my file?.db", "", SQLite},
		{`C:\ann@work\a.db`, `C:\ann@work\a.db`, "", SQLite},
		{"sqlite:///data/a.db", "/data/a.db", "", SQLite},
		{"postgresql://ann:s%40cret@db:5433/app?sslmode=verify-full", "postgres://ann@db:5433/app?sslmode=verify-full", "s@cret", Postgres},
		{"postgres:///app?host=/run/pg&password=secret", "postgres:///app?host=%2Frun%2Fpg", "secret", Postgres},
		{"postgres://?host=/run/pg&dbname=app", "postgres:///?dbname=app&host=%2Frun%2Fpg", "", Postgres},
		{"postgres://ann:secret@%2Frun%2fa+b:5433/app?sslmode=disable", "postgres://ann@/app?host=%2Frun%2Fa%2Bb&port=5433&sslmode=disable", "secret", Postgres},
		{"postgres://%2Frun%2Fpg", "postgres:///?host=%2Frun%2Fpg", "", Postgres},
		{"postgres://one:5432,two:5433/app", "postgres://one:5432,two:5433/app", "", Postgres},
		{"mysql://ann@%2Frun%2Fmy.sock/app", "mysql://ann@/app?socket=%2Frun%2Fmy.sock", "", MySQL},
		{"mariadb://ann:secret@/app?socket=/run/my.sock", "mysql://ann@/app?socket=%2Frun%2Fmy.sock", "secret", MySQL},
	} {
		u, err := Parse(c.text)
		if err != nil || u.Dialect != c.dialect || fmt.Sprint(u) != c.public || u.Password() != c.password {
			t.Errorf("Parse(%q) = %s %q with password %q, %v", c.text, u.Dialect, u, u.Password(), err)
		}
		if again, err := Parse(u.Reveal()); err != nil || again.String() != c.public || again.Password() != c.password {
			t.Errorf("%q came back from Reveal as %q, %v", c.text, again.Reveal(), err)
		}
	}
}

func TestRefusalsKeepThePassword(t *testing.T) {
	for _, text := range []string{
		"", "oracle://ann:secret@db/app", "postgres://ann:secret/x@db/app", "postgres://ann:12/secret@db/app",
		"mysql://ann:12?secret@db/app", "mysql://ann:12#secret@db/app", "mysql://ann:secret%zz@db/app",
		"host=db password=secret", "ann:secret@tcp(db)/app", "postgres:/ann:secret@db/app",
		"ann:secret@db/app", "a:secret@db", "mariadb:/ann:secret@db/app", "Server=db;Pwd=secret",
	} {
		if _, err := Parse(text); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("Parse(%q) gave the error %v", text, err)
		}
	}
}

func TestConnectErrorKeepsThePassword(t *testing.T) {
	u, _ := Parse("postgres://ann:top%20secret@db/app?sslpassword=key-secret&Password=odd-secret&pwd=short-secret")
	cause := fmt.Errorf("bad %s for top secret", u.Reveal())
	if err := u.ConnectError(cause); strings.Contains(err.Error(), "secret") || !errors.Is(err, cause) {
		t.Errorf("got %v", err)
	}
}

func TestQuote(t *testing.T) {
	for dialect, want := range map[Dialect]string{SQLite: "`a``b\"c.d`", MySQL: "`a``b\"c.d`", Postgres: "\"a`b\"\"c.d\""} {
		if got := dialect.Quote("a`b\"c.d"); got != want {
			t.Errorf("%s: got %s, want %s", dialect, got, want)
		}
	}
}
