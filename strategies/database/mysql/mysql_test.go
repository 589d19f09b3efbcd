package mysql

import (
	"testing"

	"github.com/bulkbench/bulkbench/strategies/database"
)

func TestConfig(t *testing.T) {
	u, _ := database.Parse("mysql://ann:p%40ss@db.example/app?tls=true")
	c, err := Config(u)
	if err != nil || c.Addr != "db.example:3306" || c.Passwd != "p@ss" || c.DBName != "app" || c.TLS.ServerName != "db.example" {
		t.Errorf("got %+v, %v", c, err)
	}
	u, _ = database.Parse("mysql:///app?socket=/run/my%20db/my.sock&user=ann")
	c, err = Config(u)
	if err != nil || c.Net != "unix" || c.Addr != "/run/my db/my.sock" || c.User != "ann" || len(c.Params) != 0 || c.TLS != nil {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestTLSIsPreferredOverTCP(t *testing.T) {
	for query, want := range map[string][2]bool{"": {true, true}, "?tls=true": {true, false}, "?tls=false": {false, false}} {
		u, _ := database.Parse("mysql://ann@db.example/app" + query)
		if c, err := Config(u); err != nil || [2]bool{c.TLS != nil, c.AllowFallbackToPlaintext} != want {
			t.Errorf("%s: got %+v, %v", u, c, err)
		}
	}
}
