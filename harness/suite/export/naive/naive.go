// Package naive exports a table as a beginner would without a library: it
// builds a sheet's XML in memory, and zips that into a workbook, and the workbook again.
package naive

import (
	"archive/zip"
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"html"
	"os"
	"strings"
	"time"
)

const (
	spec  = "http://schemas.openxmlformats.org/"
	sheet = `xmlns="` + spec + `spreadsheetml/2006/main"`
	link  = spec + "officeDocument/2006/relationships"
	links = `<Relationships xmlns="` + spec + `package/2006/relationships">`
	kind  = "application/vnd.openxmlformats-officedocument.spreadsheetml."
)

// parts are those of every workbook. Style 1 shows a date and time.
var parts = map[string]string{
	"[Content_Types].xml": `<Types xmlns="` + spec + `package/2006/content-types">` +
		`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
		`<Override PartName="/xl/workbook.xml" ContentType="` + kind + `sheet.main+xml"/>` +
		`<Override PartName="/xl/sheet.xml" ContentType="` + kind + `worksheet+xml"/>` +
		`<Override PartName="/xl/styles.xml" ContentType="` + kind + `styles+xml"/></Types>`,
	"_rels/.rels":     links + `<Relationship Id="a" Type="` + link + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`,
	"xl/workbook.xml": `<workbook ` + sheet + ` xmlns:r="` + link + `"><sheets><sheet name="Rows" sheetId="1" r:id="a"/></sheets></workbook>`,
	"xl/_rels/workbook.xml.rels": links + `<Relationship Id="a" Type="` + link + `/worksheet" Target="sheet.xml"/>` +
		`<Relationship Id="b" Type="` + link + `/styles" Target="styles.xml"/></Relationships>`,
	"xl/styles.xml": `<styleSheet ` + sheet + `><fonts><font/></fonts><fills><fill/></fills><borders><border/></borders>` +
		`<cellXfs><xf/><xf numFmtId="22" applyNumberFormat="1"/></cellXfs></styleSheet>`,
}

// Export writes a zip that holds one workbook. The table has a column "id", at most 26 columns, and fits on one sheet.
func Export(ctx context.Context, db *sql.DB, table, output string) error {
	rows, err := db.QueryContext(ctx, "SELECT * FROM "+table+" ORDER BY id")
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	if err != nil {
		return err
	}
	var xml strings.Builder
	values := make([]any, len(columns))
	for i, column := range columns {
		values[i] = new(sql.NullString)
		fmt.Fprintf(&xml, `<c r="%c1" %s</c>`, 'A'+i, cell("TEXT", column.Name()))
	}
	for row := 2; rows.Next(); row++ {
		if err := rows.Scan(values...); err != nil {
			return err
		}
		fmt.Fprintf(&xml, `</row><row r="%d">`, row)
		for i, column := range columns {
			if value := values[i].(*sql.NullString); value.Valid {
				fmt.Fprintf(&xml, `<c r="%c%d" %s</c>`, 'A'+i, row, cell(column.DatabaseTypeName(), value.String))
			}
		}
	}
	parts["xl/sheet.xml"] = "<worksheet " + sheet + `><sheetData><row r="1">` + xml.String() + "</row></sheetData></worksheet>"
	return errors.Join(rows.Err(), os.WriteFile(output, zipped(map[string]string{"part.xlsx": string(zipped(parts))}), 0o666))
}

// cell spells the rest of a cell's tag, and its content.
func cell(columnType, value string) string {
	switch columnType, _, _ = strings.Cut(strings.ToUpper(columnType), "("); columnType {
	case "BOOL", "BOOLEAN", "TINYINT":
		return `t="b"><v>` + map[string]string{"true": "1", "1": "1", "false": "0", "0": "0"}[value] + "</v>"
	case "INT", "INTEGER", "BIGINT", "INT4", "INT8", "DECIMAL", "NUMERIC":
		return `t="n"><v>` + value + "</v>"
	case "TIMESTAMP", "DATETIME":
		t, _ := time.Parse(time.DateTime, strings.Replace(strings.TrimSuffix(value, "Z"), "T", " ", 1))
		return fmt.Sprintf(`s="1"><v>%v</v>`, 25569+float64(t.Unix())/86400) // Excel counts days from 1900.
	default:
		return `t="inlineStr"><is><t>` + html.EscapeString(value) + "</t></is>"
	}
}

func zipped(files map[string]string) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, text := range files {
		w, _ := archive.Create(name) // Writing to memory cannot fail.
		_, _ = w.Write([]byte(text))
	}
	_ = archive.Close()
	return out.Bytes()
}
