package mysql

import (
	"context"
	"fmt"
	"math/bits"
	"regexp"
	"strconv"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/axis"
	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/column"
	"github.com/bulkbench/bulkbench/strategies/database/target"
	"github.com/bulkbench/bulkbench/strategies/option"
)

// targetTable picks a table's rows in information_schema.
const targetTable = " WHERE table_schema = DATABASE() AND table_name = ?"

func (c *targetConn) Describe(ctx context.Context, name string) (*target.Table, error) {
	about, err := c.query(ctx, `SELECT t.engine, transactions
		FROM information_schema.tables t LEFT JOIN information_schema.engines e ON e.engine = t.engine`+targetTable, name)
	if len(about) == 0 {
		return nil, err
	}
	if engine := about[0][0]; engine == "" {
		return nil, target.CannotRollBack(name, "a view")
	} else if about[0][1] != "YES" {
		return nil, target.CannotRollBack(name, "kept by the engine "+engine+", which has no transactions")
	}
	table := &target.Table{Name: name, InsertFormat: "INSERT INTO %s (%s)"}
	// A table that this connection made has no triggers.
	if name != c.created {
		if err := c.describeTriggers(ctx, table); err != nil {
			return nil, err
		}
	}
	keys, err := c.query(ctx, "SELECT column_name, constraint_name, referenced_table_name FROM information_schema.key_column_usage"+targetTable+" ORDER BY ordinal_position", name)
	if err != nil {
		return nil, err
	}
	for _, row := range keys {
		if table.Reactive = table.Reactive || row[2] != ""; row[1] == "PRIMARY" {
			table.Key = append(table.Key, row[0])
		}
	}
	// With no key or check, only a value can be refused, and that message has its row.
	table.BulkNamesRows = name == c.created && len(keys) == 0
	return table, c.describeColumns(ctx, table)
}

// targetTriggers asks whether a table has triggers, and whether the user would see them, which takes the TRIGGER right.
// A right that comes through a role is not listed, so such a user's tables are taken to have hidden ones.
const targetTriggers = `SELECT
	EXISTS (SELECT 1 FROM information_schema.triggers WHERE event_object_schema = DATABASE() AND event_object_table = ? AND event_manipulation = 'INSERT'),
	EXISTS (SELECT 1 FROM information_schema.user_privileges WHERE privilege_type = 'TRIGGER' AND grantee = ?)
	OR EXISTS (SELECT 1 FROM information_schema.schema_privileges WHERE DATABASE() LIKE table_schema AND privilege_type = 'TRIGGER' AND grantee = ?)
	OR EXISTS (SELECT 1 FROM information_schema.table_privileges` + targetTable + ` AND privilege_type = 'TRIGGER' AND grantee = ?)`

func (c *targetConn) describeTriggers(ctx context.Context, table *target.Table) error {
	at := strings.LastIndexByte(c.user, '@')
	grantee := "'" + c.user[:max(at, 0)] + "'@'" + c.user[at+1:] + "'"
	var found, visible bool
	if err := c.conn.QueryRowContext(ctx, targetTriggers, table.Name, grantee, grantee, table.Name, grantee).Scan(&found, &visible); err != nil {
		return targetError(err)
	}
	if table.Reactive = found || !visible; found && c.mariaDB {
		// MariaDB closes the connection when a trigger stops LOAD DATA, so the row could not be looked for.
		table.NoBulk = "LOAD DATA cannot tell which row a trigger refuses"
	}
	return nil
}

func (c *targetConn) describeColumns(ctx context.Context, table *target.Table) error {
	rows, err := c.query(ctx, `SELECT column_name, data_type, character_maximum_length, COALESCE(numeric_scale, datetime_precision),
		column_type, extra, is_nullable, column_default, character_set_name FROM information_schema.columns`+targetTable+" ORDER BY ordinal_position", table.Name)
	table.NeverWarns, table.AllUTF8 = true, true
	for _, row := range rows {
		declared, extra, nullable, byDefault, charset := row[4], row[5], row[6] == "YES", row[7], row[8]
		c := columnRefined(column.Standard(row[0], row[1], row[2], row[3]), declared, extra)
		numbered := strings.Contains(extra, "auto_increment")
		// An id or a trigger may take the place of a NULL. MariaDB would put the present time in a TIMESTAMP.
		c.Required = !nullable && !numbered && (!table.Reactive || c.Type == "timestamp")
		table.Columns = append(table.Columns, c)
		table.Numbered = table.Numbered || numbered || strings.Contains(byDefault, "(")
		table.NeverWarns = table.NeverWarns && (c.Type == "longtext" || c.Type == "varchar" || numbered)
		table.AllUTF8 = table.AllUTF8 && (charset == "utf8mb4" || c.Numeric() || c.Temporal())
	}
	if table.Numbered {
		// LOAD DATA reserves 1, 2, 4, … 32768 ids and throws away what it does not use. Such a count leaves no gap.
		table.BulkRows = func(n int) int { return 1<<min(bits.Len(uint(n+1))-1, 16) - 1 }
	}
	return err
}

// columnRefined adds what only MySQL's own spelling of a column's type and attributes tells.
func columnRefined(c column.Column, declared, extra string) column.Column {
	c.Hidden = strings.Contains(extra, "INVISIBLE")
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
	case c.Type == "json":
		c.Kind, c.Binary = column.JSON, true
	case c.Type == "binary":
		c.Kind = column.Fixed
		c.MaxBytes, _ = strconv.Atoi(arguments)
	case c.Type == "enum":
		c.Kind, c.Members = column.Enum, columnMembers(arguments)
	case c.Type == "set":
		c.Kind, c.Members = column.Set, columnMembers(arguments)
	}
	return c
}

// columnMembers reads a list of quoted strings.
func columnMembers(list string) []string {
	var found []string
	unescape := strings.NewReplacer("''", "'", `\\`, `\`, `\n`, "\n", `\r`, "\r")
	for _, quoted := range regexp.MustCompile(`'((?:[^']|'')*)'`).FindAllStringSubmatch(list, -1) {
		found = append(found, unescape.Replace(quoted[1]))
	}
	return found
}

func (c *targetConn) Tables(ctx context.Context, pattern string) ([]string, error) {
	return target.FirstColumn(c.query(ctx, "SELECT table_name FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name LIKE ?", pattern))
}

func (c *targetConn) HasSchema(ctx context.Context, name string) (bool, error) {
	found, err := c.query(ctx, "SELECT 1 FROM information_schema.schemata WHERE schema_name = ?", name)
	return len(found) > 0, err
}

func (c *targetConn) Create(ctx context.Context, name string, d target.Design, withKey bool) error {
	c.created = name
	err := c.Exec(ctx, d.CreateSQL(database.MySQL, name, withKey, c.sqlType)+" ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARACTER SET utf8mb4")
	const rowTooLarge, mariaDBNeedsKey, mySQLNeedsKey = 1118, 1173, 3750
	switch targetErrorNumber(err) {
	case mariaDBNeedsKey, mySQLNeedsKey:
		if len(d.Key) > 0 {
			return option.Errorf("%w: the server allows no table without a primary key, even for a while; leave out %v", axis.ErrUnavailable, option.Name("Strategy"))
		}
		return option.Errorf("the server allows no table without a primary key; name its columns with %v", option.Name("Key"))
	case rowTooLarge:
		return option.Errorf("%d columns of these types are more than a row of InnoDB holds, which is about 200 of text on MySQL and 380 on MariaDB; "+
			"give numbers and dates their own types with %v or %v, or split the file's columns between two tables",
			len(d.Columns), option.Name("InferTypes"), option.Name("Types"))
	}
	return err
}

func (c *targetConn) sqlType(declared string, keys int) string {
	// InnoDB's keys hold 3,072 bytes, and it counts four for a character.
	const keyChars = 768
	if declared == "" || strings.EqualFold(declared, "text") {
		if declared = "LONGTEXT"; keys > 0 {
			declared = fmt.Sprintf("VARCHAR(%d)", keyChars/keys)
		}
	}
	// Both collations compare bytes and, unlike utf8mb4_bin, tell "a" from "a ".
	switch {
	case keys == 0 || !target.Collatable(declared):
		return declared
	case c.mariaDB:
		return declared + " COLLATE utf8mb4_nopad_bin"
	}
	return declared + " COLLATE utf8mb4_0900_bin"
}

func (c *targetConn) AddKey(ctx context.Context, name string, d target.Design) error {
	c.inTransaction = false // ALTER TABLE commits.
	const secondKey = 1068
	statement := d.AddKeySQL(database.MySQL, name)
	if err := c.Exec(ctx, statement); targetErrorNumber(err) != secondKey {
		return err
	}
	// With sql_generate_invisible_primary_key, the server has added a key of its own.
	return c.Exec(ctx, strings.Replace(statement, " ADD ", " DROP PRIMARY KEY, DROP COLUMN my_row_id, ADD ", 1))
}

// Clear deletes the rows, since TRUNCATE would commit.
func (c *targetConn) Clear(ctx context.Context, table *target.Table) error {
	others, err := c.query(ctx, `SELECT table_name FROM information_schema.referential_constraints
		WHERE unique_constraint_schema = DATABASE() AND referenced_table_name = ? AND delete_rule IN ('CASCADE', 'SET NULL')
			AND (constraint_schema <> DATABASE() OR table_name <> referenced_table_name)`, table.Name)
	if err != nil {
		return err
	}
	if len(others) > 0 {
		return target.Cascades(others[0][0])
	}
	return c.Exec(ctx, "DELETE FROM "+database.MySQL.Quote(table.Name))
}

// Stage tries the final renaming on a table that does not exist yet. The server checks the user's rights first.
func (c *targetConn) Stage(ctx context.Context, staging, name string) error {
	const denied = 1142
	err := c.Exec(ctx, target.RenameSQL(database.MySQL, staging, name))
	if targetErrorNumber(err) == denied {
		return fmt.Errorf("a new table is filled under another name and then renamed, which takes the rights CREATE, INSERT, ALTER and DROP on the database; "+
			"get those, or have the table created first (%w)", err)
	}
	return nil
}

func (c *targetConn) Publish(ctx context.Context, filled, name string) error {
	if err := c.Commit(ctx); err != nil {
		return err
	}
	return c.Exec(ctx, target.RenameSQL(database.MySQL, filled, name))
}
