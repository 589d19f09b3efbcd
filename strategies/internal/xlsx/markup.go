package xlsx

import (
	"fmt"
	"html"
	"strings"
	"sync"
)

const (
	declaration = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n"

	mainSchema     = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
	packageSchema  = "http://schemas.openxmlformats.org/package/2006/"
	relationSchema = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	mediaPrefix    = "application/vnd.openxmlformats-officedocument.spreadsheetml."

	// MediaType is the media type of a workbook.
	MediaType = mediaPrefix + "sheet"
)

// style is the kind's place in the list of cell formats that stylesheet writes.
func (k Kind) style() int { return max(int(k)-int(Number), 0) }

func sheetStart(columns []Column) string {
	return declaration + `<worksheet xmlns="` + mainSchema + `">` +
		`<sheetViews><sheetView workbookViewId="0">` +
		`<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>` +
		`<selection pane="bottomLeft" activeCell="A2" sqref="A2"/>` +
		`</sheetView></sheetViews><cols>` +
		each(len(columns), func(n int) string {
			return fmt.Sprintf(`<col min="%d" max="%[1]d" width="%d" customWidth="1"/>`, n, columns[n-1].Width)
		}) + `</cols><sheetData>`
}

// FilterRange returns the cells that the filter on a sheet's header covers, as in $A$1:$C$10.
func FilterRange(columns, rows int) string {
	return fmt.Sprintf("$A$1:$%s$%d", columnLetters(columns-1), rows)
}

func sheetEnd(filter string) string {
	return `</sheetData><autoFilter ref="` + strings.ReplaceAll(filter, "$", "") + `"/></worksheet>`
}

// file is one entry of the workbook's zip.
type file struct{ name, xml string }

// index returns the files that make a workbook of sheets with these filters.
func index(filters []string) []file {
	sheets := len(filters)
	eachSheet := func(format string) string {
		return each(sheets, func(n int) string { return fmt.Sprintf(format, n) })
	}
	const relationships = `<Relationships xmlns="` + packageSchema + `relationships">`
	return []file{
		{"xl/styles.xml", stylesheet()},
		{"xl/workbook.xml", `<workbook xmlns="` + mainSchema + `" xmlns:r="` + relationSchema + `">` +
			`<bookViews><workbookView/></bookViews><sheets>` +
			eachSheet(`<sheet name="Sheet%d" sheetId="%[1]d" r:id="rId%[1]d"/>`) +
			`</sheets><definedNames>` + each(sheets, func(n int) string {
			return fmt.Sprintf(`<definedName name="_xlnm._FilterDatabase" localSheetId="%d" hidden="1">Sheet%d!%s</definedName>`, n-1, n, filters[n-1])
		}) + `</definedNames></workbook>`},
		{"xl/_rels/workbook.xml.rels", relationships +
			eachSheet(`<Relationship Id="rId%d" Type="`+relationSchema+`/worksheet" Target="worksheets/sheet%[1]d.xml"/>`) +
			fmt.Sprintf(`<Relationship Id="rId%d" Type="`+relationSchema+`/styles" Target="styles.xml"/>`, sheets+1) +
			`</Relationships>`},
		{"_rels/.rels", relationships +
			`<Relationship Id="rId1" Type="` + relationSchema + `/officeDocument" Target="xl/workbook.xml"/>` +
			`</Relationships>`},
		{"[Content_Types].xml", `<Types xmlns="` + packageSchema + `content-types">` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
			`<Default Extension="xml" ContentType="application/xml"/>` +
			`<Override PartName="/xl/workbook.xml" ContentType="` + mediaPrefix + `sheet.main+xml"/>` +
			`<Override PartName="/xl/styles.xml" ContentType="` + mediaPrefix + `styles+xml"/>` +
			eachSheet(`<Override PartName="/xl/worksheets/sheet%d.xml" ContentType="`+mediaPrefix+`worksheet+xml"/>`) +
			`</Types>`},
	}
}

var stylesheet = sync.OnceValue(func() string {
	const (
		formats      = int(Heading - Number - 1)
		lastBuiltIn  = 163
		font         = `<sz val="11"/><name val="Calibri"/><family val="2"/>`
		plainSurface = `fillId="0" borderId="0"`
	)
	return `<styleSheet xmlns="` + mainSchema + `">` +
		fmt.Sprintf(`<numFmts count="%d">`, formats) +
		each(formats, func(n int) string {
			return fmt.Sprintf(`<numFmt numFmtId="%d" formatCode="%s"/>`, lastBuiltIn+n, html.EscapeString((Number + Kind(n)).Format()))
		}) + `</numFmts>` +
		`<fonts count="2"><font>` + font + `</font><font><b/>` + font + `</font></fonts>` +
		`<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>` +
		`<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>` +
		`<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" ` + plainSurface + `/></cellStyleXfs>` +
		fmt.Sprintf(`<cellXfs count="%d">`, Heading.style()+1) +
		`<xf numFmtId="0" fontId="0" ` + plainSurface + ` xfId="0"/>` +
		each(formats, func(n int) string {
			return fmt.Sprintf(`<xf numFmtId="%d" fontId="0" `+plainSurface+` xfId="0" applyNumberFormat="1"/>`, lastBuiltIn+n)
		}) +
		`<xf numFmtId="0" fontId="1" ` + plainSurface + ` xfId="0" applyFont="1"/></cellXfs>` +
		`<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>` +
		`</styleSheet>`
})

// each joins the elements numbered 1 to count.
func each(count int, element func(n int) string) string {
	var all strings.Builder
	for i := range count {
		all.WriteString(element(i + 1))
	}
	return all.String()
}
