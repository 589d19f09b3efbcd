package target

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"

	mysqldriver "github.com/go-sql-driver/mysql"

	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/mysql"
	"github.com/bulkbench/bulkbench/strategies/load/internal/batch"
	"github.com/bulkbench/bulkbench/strategies/load/internal/column"
)

type mysqlDriver struct{ *server }

// strictSession makes this session report whatever it cannot store as given, and keeps an id of 0 and an empty string what they are.
const strictSession = `SET SESSION autocommit = 1, sql_notes = 1, max_error_count = 64, sql_mode = CONCAT_WS(',',
	NULLIF(REPLACE(@@sql_mode, 'EMPTY_STRING_IS_NULL', 'STRICT_ALL_TABLES'), ''), 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION')`

func connectMySQL(ctx context.Context, u database.URL) (driver, syntax, error) {
	s, err := connectServer(ctx, u, mysql.Open)
	if err != nil {
		return nil, syntax{}, err
	}
	version, err := s.query(ctx, "SELECT VERSION()")
	if err == nil {
		err = s.exec(ctx, strictSession)
	}
	if err != nil {
		s.close()
		return nil, syntax{}, err
	}
	// Both compare bytes and, unlike utf8mb4_bin, tell "a" from "a ".
	collation := "utf8mb4_0900_bin"
	if strings.Contains(version[0][0], "MariaDB") {
		collation = "utf8mb4_nopad_bin"
	}
	// Locks are shared by all of a server's databases.
	const lockName = "CONCAT('bulkbench ', CRC32(DATABASE()), ' ', ?)"
	return mysqlDriver{s}, syntax{
		begin:           "START TRANSACTION",
		lock:            "SELECT GET_LOCK(" + lockName + ", 60)",
		tryLock:         "SELECT GET_LOCK(" + lockName + ", 0)",
		unlock:          "SELECT RELEASE_LOCK(" + lockName + ")",
		tablesLike:      "SELECT table_name FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name LIKE ?",
		schema:          "SELECT 1 FROM information_schema.schemata WHERE schema_name = ?",
		columnType:      func(declared string, keys int) string { return mysqlType(declared, keys, collation) },
		tableOptions:    " ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARACTER SET utf8mb4",
		maxPlaceholders: 65535,
	}, nil
}

func mysqlType(declared string, keys int, collation string) string {
	// InnoDB's keys hold 3,072 bytes, and it counts four for a character.
	const keyChars = 768
	if declared == "" || strings.EqualFold(declared, "text") {
		if declared = "LONGTEXT"; keys > 0 {
			declared = fmt.Sprintf("VARCHAR(%d)", keyChars/keys)
		}
	}
	if keys > 0 && isText(declared) {
		return declared + " COLLATE " + collation
	}
	return declared
}

func (d mysqlDriver) describe(ctx context.Context, name string) (*Table, error) {
	const ofTable = " WHERE table_schema = DATABASE() AND table_name = ?"
	about, err := d.query(ctx, `SELECT t.engine, transactions,
			EXISTS (SELECT 1 FROM information_schema.triggers WHERE event_object_schema = DATABASE() AND event_object_table = ?)
		FROM information_schema.tables t LEFT JOIN information_schema.engines e ON e.engine = t.engine`+ofTable, name, name)
	if len(about) == 0 {
		return nil, err
	}
	if engine := about[0][0]; engine == "" {
		return nil, cannotRollBack(name, "a view")
	} else if about[0][1] != "YES" {
		return nil, cannotRollBack(name, "kept by the engine "+engine+", which has no transactions")
	}
	settings, err := d.query(ctx, "SELECT @@max_allowed_packet, @@local_infile")
	if err != nil {
		return nil, err
	}
	triggers := about[0][2] == "1"
	table := &Table{Reactive: triggers, insert: "INSERT"}
	table.MaxStatement, _ = strconv.Atoi(settings[0][0])
	if settings[0][1] == "0" {
		table.NoBulk = "the server's local_infile is off"
	} else if triggers {
		// MariaDB closes the connection when a trigger stops LOAD DATA, so the row could not be looked for.
		table.NoBulk = "LOAD DATA cannot tell which row a trigger refuses"
	}
	keys, err := d.query(ctx, "SELECT column_name, constraint_name, referenced_table_name FROM information_schema.key_column_usage"+ofTable+" ORDER BY ordinal_position", name)
	if err != nil {
		return nil, err
	}
	for _, row := range keys {
		if table.Reactive = table.Reactive || row[2] != ""; row[1] == "PRIMARY" {
			table.Key = append(table.Key, row[0])
		}
	}
	columns, err := d.query(ctx, `SELECT column_name, data_type, character_maximum_length, COALESCE(numeric_scale, datetime_precision),
		column_type, extra, is_nullable, column_default, character_set_name FROM information_schema.columns`+ofTable+" ORDER BY ordinal_position", name)
	table.PlainText, table.takesBytes = true, true
	for _, row := range columns {
		c := refineMySQL(standardColumn(row[0], row[1], row[2], row[3]), row[4], row[5])
		c.Required = row[6] == "NO"
		table.Columns = append(table.Columns, c)
		table.Numbered = table.Numbered || strings.Contains(row[7], "(")
		table.PlainText = table.PlainText && (c.Type == "longtext" || c.Type == "varchar" || c.Generated)
		table.takesBytes = table.takesBytes && (row[8] == "utf8mb4" || c.Numeric())
	}
	return table, err
}

// refineMySQL adds what only MySQL's own spelling of a column's type and attributes tells.
func refineMySQL(c column.Column, declared, extra string) column.Column {
	c.Generated = strings.Contains(extra, "auto_increment")
	_, arguments, _ := strings.Cut(strings.TrimSuffix(declared, ")"), "(")
	switch {
	case strings.Contains(extra, " GENERATED"):
		c.Kind, c.Fate = column.Unloadable, "would give way to the value that the column computes"
	case declared == "tinyint(1)":
		c.Kind = column.Flag
	case c.Type == "bit":
		c.Kind, c.Fate = column.Unloadable, "would be stored as its characters' codes"
	case c.Type == "year":
		c.Kind = column.Year
	case c.Type == "binary":
		c.Kind = column.Fixed
		c.MaxBytes, _ = strconv.Atoi(arguments)
	case c.Type == "enum":
		c.Kind, c.Members = column.Choice, members(arguments)
	case c.Type == "set":
		c.Kind, c.Members = column.Choices, members(arguments)
	}
	return c
}

// members reads a list of quoted strings.
func members(list string) []string {
	var found []string
	unescape := strings.NewReplacer("''", "'", `\\`, `\`, `\n`, "\n", `\r`, "\r")
	for _, quoted := range regexp.MustCompile(`'((?:[^']|'')*)'`).FindAllStringSubmatch(list, -1) {
		found = append(found, unescape.Replace(quoted[1]))
	}
	return found
}

func (d mysqlDriver) bulk(ctx context.Context, table *Table, columns string, rows *batch.Rows) (int, int64, error) {
	if table.Numbered {
		// LOAD DATA reserves 1, 2, 4, … 32768 ids and throws away what it does not use. Such a count leaves no gap.
		rows = rows.Slice(0, 1<<min(bits.Len(uint(rows.Len()+1))-1, 16)-1)
	}
	charset := "utf8mb4"
	if table.takesBytes {
		// The server then looks for the separators without decoding each character.
		charset = "binary"
	}
	name := rand.Text()
	mysqldriver.RegisterReaderHandler(name, func() io.Reader { return rows.TextReader() })
	defer mysqldriver.DeregisterReaderHandler(name)
	// Hex literals mean the same with and without NO_BACKSLASH_ESCAPES.
	stored, err := affected(d.conn.ExecContext(ctx, "LOAD DATA LOCAL INFILE 'Reader::"+name+"' INTO TABLE "+database.MySQL.Quote(table.Name)+
		" CHARACTER SET "+charset+" FIELDS TERMINATED BY X'09' ENCLOSED BY '' ESCAPED BY X'5C' LINES TERMINATED BY X'0A' ("+columns+")"))
	return rows.Len(), stored, err
}

// warnings matters most after LOAD DATA LOCAL, which turns every bad value and duplicate key into one.
func (d mysqlDriver) warnings(ctx context.Context) error {
	const unsafeForBinaryLog = 1592
	rows, err := d.query(ctx, "SHOW WARNINGS")
	for _, row := range rows {
		if code, _ := strconv.ParseUint(row[1], 10, 16); code != unsafeForBinaryLog {
			return &mysqldriver.MySQLError{Number: uint16(code), Message: row[2]}
		}
	}
	return err
}

func (mysqlDriver) rowFault(err error) bool {
	refusal, ok := errors.AsType[*mysqldriver.MySQLError](err)
	if !ok {
		return errors.Is(err, mysqldriver.ErrPktTooLarge)
	}
	// Bad values come in many states, so this lists the others: the connection, deadlocks, rights and interrupts.
	const diskFull, tableFull, lockTimeout, readOnly, noDefault = 1021, 1114, 1205, 1290, 1364
	return !slices.Contains([]string{"08", "40", "42", "70"}, string(refusal.SQLState[:2])) &&
		!slices.Contains([]uint16{diskFull, tableFull, lockTimeout, readOnly, noDefault}, refusal.Number)
}
