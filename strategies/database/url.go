package database

import (
	"cmp"
	"errors"
	"maps"
	"net/url"
	"regexp"
	"strings"
)

const forms = "give a SQLite file's path, postgres://USER:PASSWORD@HOST/DATABASE or mysql://USER:PASSWORD@HOST/DATABASE"

// URL says where a database is. Printing one never shows its password.
type URL struct {
	Dialect Dialect
	// Path is the file of a SQLite database.
	Path string

	server *url.URL
}

// Parse reads a SQLite path, or a postgres:// or mysql:// URL. A socket is
// given as ?host=DIR or ?socket=PATH, and other parameters go to the driver.
// Errors never repeat the text, since it may hold a password.
func Parse(text string) (URL, error) {
	scheme, rest, isURL := strings.Cut(text, "://")
	if !isURL {
		return parsePath(text)
	}
	var dialect Dialect
	switch strings.ToLower(scheme) {
	case "sqlite", "sqlite3":
		return parsePath(rest)
	case "postgres", "postgresql":
		dialect = Postgres
	case "mysql", "mariadb":
		dialect = MySQL
	default:
		return URL{}, errors.New("the database URL is of an unknown kind; " + forms)
	}
	server, err := parseServer(dialect, rest)
	// An @ after the host means that a bare / or ? in the password ended it early.
	if err != nil || strings.Contains(rest, "#") || strings.Contains(server.EscapedPath()+server.RawQuery, "@") {
		return URL{}, errors.New("the database URL is malformed; in a password or parameter, write @ as %40, / as %2F, ? as %3F, # as %23, ; as %3B and % as %25")
	}
	return URL{Dialect: dialect, server: server}, nil
}

// socketAsHost matches a percent-encoded path in the place of a host, which libpq allows and net/url does not.
const socketAsHost = `^([^/?]*@)?((?i:%2F)[^/?:@]*)(?::(\d+))?([/?].*)?$`

func parseServer(dialect Dialect, rest string) (*url.URL, error) {
	if match := regexp.MustCompile(socketAsHost).FindStringSubmatch(rest); match != nil {
		user, socket, port, tail := match[1], match[2], match[3], match[4]
		path, query, _ := strings.Cut(tail, "?")
		parameters := []string{dialect.spelling().socketParameter + "=" + strings.ReplaceAll(socket, "+", "%2B")}
		if port != "" {
			parameters = append(parameters, "port="+port)
		}
		rest = user + path + "?" + strings.TrimSuffix(strings.Join(append(parameters, query), "&"), "&")
	}
	server, err := url.Parse(string(dialect) + "://" + rest)
	if err != nil {
		return nil, err
	}
	// With neither a host nor a path, the URL would be written without its two slashes.
	server.Path = cmp.Or(server.Path, "/")
	_, err = url.ParseQuery(server.RawQuery)
	return server, err
}

// connectionString matches keywords, a mistyped scheme, and USER:PASSWORD@ where USER is no drive letter.
const connectionString = `(?i)(password|pwd|dbname|host) *=|@(tcp\(|unix\(|/)|(postgres|postgresql|mysql|mariadb):|^([^/\\:]{2,}:|\w:[^/\\]).*@`

func parsePath(path string) (URL, error) {
	if path == "" {
		return URL{}, errors.New("no database is named; " + forms)
	}
	// Taken for a path, a driver's own connection string would become a file named after its password.
	if regexp.MustCompile(connectionString).MatchString(path) {
		return URL{}, errors.New("the database is named by a connection string that is not a URL; " + forms)
	}
	return URL{Dialect: SQLite, Path: path}, nil
}

// Server returns a copy of a server's URL, password included.
func (u URL) Server() *url.URL {
	server := *u.server
	return &server
}

// Reveal returns text that [Parse] turns back into u, password included. Hand
// it to a child process in the environment, never in its arguments.
func (u URL) Reveal() string {
	if u.server == nil {
		return u.Path
	}
	return u.server.String()
}

// String returns the URL without its secrets.
func (u URL) String() string {
	if u.server == nil {
		return u.Path
	}
	public := u.Server()
	if public.User != nil {
		public.User = url.User(public.User.Username())
	}
	query := public.Query()
	maps.DeleteFunc(query, func(name string, _ []string) bool { return isSecret(name) })
	// Drivers differ on what + means in a query, and agree on %20.
	public.RawQuery = strings.ReplaceAll(query.Encode(), "+", "%20")
	return public.String()
}

// isSecret reports a parameter that holds a password, also under a name that no driver knows.
func isSecret(parameter string) bool {
	return regexp.MustCompile(`(?i)(pass|passwd|password|pwd)\d?$`).MatchString(parameter)
}

// Password returns the user's password, from either place that a URL has for it.
func (u URL) Password() string {
	if u.server == nil {
		return ""
	}
	if password := u.server.Query().Get("password"); password != "" {
		return password
	}
	password, _ := u.server.User.Password()
	return password
}

// Redact blots the URL's secrets out of a driver's or another program's message.
func (u URL) Redact(message string) string {
	if u.server == nil {
		return message
	}
	inline, _ := u.server.User.Password()
	secrets := []string{inline}
	for name, values := range u.server.Query() {
		if isSecret(name) {
			secrets = append(secrets, values...)
		}
	}
	for _, secret := range secrets {
		if secret == "" {
			continue
		}
		for _, spelling := range []string{secret, url.QueryEscape(secret), url.User(secret).String()} {
			message = strings.ReplaceAll(message, spelling, "xxxxx")
		}
	}
	return message
}

// ConnectError describes a failure to connect to u, without its secrets.
func (u URL) ConnectError(err error) error {
	return connectError{"cannot open " + u.String() + ": " + u.Redact(err.Error()), err}
}

type connectError struct {
	message string
	cause   error
}

func (e connectError) Error() string { return e.message }

// Is lets callers test the cause without being handed its text.
func (e connectError) Is(target error) bool { return errors.Is(e.cause, target) }
