// Package mysql connects to MySQL and MariaDB with go-sql-driver/mysql.
package mysql

import (
	"database/sql"
	"errors"
	"net"
	"strings"

	driver "github.com/go-sql-driver/mysql"

	"github.com/bulkbench/bulkbench/strategies/database"
)

// Open returns a pool, which connects when it is first used. The URL's
// parameters, such as tls=true, are the driver's; socket=PATH is ours.
func Open(u database.URL) (*sql.DB, error) {
	config, err := Config(u)
	if err != nil {
		return nil, err
	}
	connector, err := driver.NewConnector(config)
	if err != nil {
		return nil, u.ConnectError(err)
	}
	return sql.OpenDB(connector), nil
}

// Config translates a URL for the driver.
func Config(u database.URL) (*driver.Config, error) {
	server := u.Server()
	query := server.Query()
	network, address := "tcp", server.Host
	if query.Has("port") {
		address = net.JoinHostPort(server.Hostname(), query.Get("port"))
	}
	if socket := query.Get("socket"); socket != "" {
		network, address = "unix", socket
	}
	// MySQL's own client also encrypts where the server can.
	if network == "tcp" && !query.Has("tls") {
		query.Set("tls", "preferred")
	}
	user := server.User.Username()
	if query.Has("user") {
		user = query.Get("user")
	}
	for _, ours := range []string{"socket", "port", "user", "password"} {
		query.Del(ours)
	}
	// Our text is UTF-8, and the driver's guess at the packet limit is four times MariaDB's.
	query.Set("charset", "utf8mb4")
	if !query.Has("maxAllowedPacket") {
		query.Set("maxAllowedPacket", "0")
	}
	// The address must be in the DSN, since the driver derives the TLS server name from it.
	config, err := driver.ParseDSN(network + "(" + address + ")/?" + query.Encode())
	if err != nil {
		return nil, u.ConnectError(err)
	}
	config.User, config.Passwd = user, u.Password()
	config.DBName = strings.TrimPrefix(server.Path, "/")
	config.Logger = &driver.NopLogger{}
	if config.DBName == "" {
		return nil, u.ConnectError(errors.New("the URL names no database; end its path with /DATABASE"))
	}
	return config, nil
}
