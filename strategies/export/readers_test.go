package export

import (
	"bytes"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/bulkbench/bulkbench/harness/dbserver/dbtest"
	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/internal/xlsx"
)

func sampleWorkbook(t *testing.T, strategy string) *bytes.Buffer {
	t.Helper()
	u := dbtest.New(t, database.SQLite)
	dbtest.Open(t, u, "CREATE TABLE t (n bigint, gap, 城市 text, at datetime, ok boolean, price decimal(8,2))",
		"INSERT INTO t VALUES (123456789012, NULL, ' =乌鲁木齐市天山区 ', '2025-01-31 23:59:59', 1, 1234.5)")
	var out bytes.Buffer
	if _, err := Write(t.Context(), &out, Source{DB: u, Table: "t"}, Options{Strategy: strategy, Workbook: true}); err != nil {
		t.Fatal(err)
	}
	return &out
}

func TestExcelizeSeesCellsHeaderAndWidths(t *testing.T) {
	for _, strategy := range eachWrite() {
		file, err := excelize.OpenReader(sampleWorkbook(t, strategy))
		if err != nil {
			t.Fatal(err)
		}
		rows, err := file.GetRows("Sheet1")
		if want := []string{"123456789012", "", " =乌鲁木齐市天山区 ", "2025-01-31 23:59:59", "TRUE", "1234.50"}; err != nil || !slices.Equal(rows[1], want) {
			t.Errorf("%s: %q, %v", strategy, rows, err)
		}
		id, _ := file.GetCellStyle("Sheet1", "C1")
		style, _ := file.GetStyle(id)
		panes, _ := file.GetPanes("Sheet1")
		width, _ := file.GetColWidth("Sheet1", "C")
		if names := file.GetDefinedName(); len(names) != 1 || !strings.HasSuffix(names[0].RefersTo, "!$A$1:$F$2") {
			t.Errorf("%s: the filter's name is %+v", strategy, names)
		}
		if !style.Font.Bold || !panes.Freeze || panes.YSplit != 1 || width != 21 {
			t.Errorf("%s: font %+v, panes %+v, width %v", strategy, style.Font, panes, width)
		}
	}
}

func TestExcelizeIsAskedForFewWidths(t *testing.T) {
	columns := make([]xlsx.Column, 1000)
	columns[99].Width, columns[500].Width = 40, 30
	var calls [][3]float64
	err := setWidths(columns, func(first, last int, width float64) error {
		calls = append(calls, [3]float64{float64(first), float64(last), width})
		return nil
	})
	if want := [][3]float64{{100, 100, 40}, {101, 1000, 30}}; err != nil || !slices.Equal(calls[99:], want) {
		t.Errorf("the last calls are %v, %v; want %v", calls[99:], err, want)
	}
}

func TestOpenpyxlSeesTypedCells(t *testing.T) {
	pythons := []string{"python3", "/usr/bin/python3"}
	i := slices.IndexFunc(pythons, func(python string) bool { return exec.Command(python, "-c", "import openpyxl").Run() == nil })
	if i < 0 {
		t.Skip("openpyxl is not installed")
	}
	for _, strategy := range eachWrite() {
		python := exec.Command(pythons[i], "-X", "utf8", "-W", "error::UserWarning", "-c", `import io, openpyxl, sys
sheet = openpyxl.load_workbook(io.BytesIO(sys.stdin.buffer.read())).active
print([cell.value for cell in sheet[2]], sheet.freeze_panes, sheet["A1"].font.b, sheet.auto_filter.ref.replace("$", ""))`)
		python.Stdin = sampleWorkbook(t, strategy)
		output, err := python.CombinedOutput()
		const want = "[123456789012, None, ' =乌鲁木齐市天山区 ', datetime.datetime(2025, 1, 31, 23, 59, 59), True, 1234.5] A2 True A1:F2"
		if strings.TrimSpace(string(output)) != want {
			t.Errorf("%s: %s%v", strategy, output, err)
		}
	}
}
