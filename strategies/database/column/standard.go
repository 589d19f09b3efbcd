package column

import "strconv"

// Standard describes a server's column by its type's name, and the length and scale that its catalog may give.
func Standard(name, typeName, length, scale string) Column {
	c := Column{Name: name, Type: typeName, Scale: Unlimited}
	if n, err := strconv.Atoi(scale); err == nil {
		c.Scale = n
	}
	switch c.Type {
	case "text", "mediumtext", "longtext", "tinytext":
		c.Kind = Text
	case "character varying", "varchar":
		c.Kind = Text
		c.MaxChars, _ = strconv.Atoi(length)
	case "character", "char":
		c.Kind = Padded
		c.MaxChars, _ = strconv.Atoi(length)
	case "tinyint", "smallint", "mediumint", "int", "integer", "bigint":
		c.Kind = Integer
	case "numeric", "decimal":
		c.Kind = Decimal
	case "real", "float", "double", "double precision":
		c.Kind, c.Single = Float, c.Type == "real" || c.Type == "float"
	case "date":
		c.Kind = Date
	case "time", "time without time zone", "time with time zone":
		c.Kind = Time
	case "datetime", "timestamp", "timestamp without time zone", "timestamp with time zone":
		c.Kind = Timestamp
	}
	return c
}
