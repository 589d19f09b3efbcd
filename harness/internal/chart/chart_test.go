package chart

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAnyFiguresMakeWellFormedSVG(t *testing.T) {
	axis := Axis{Title: "a<b", Format: func(v float64) string { return fmt.Sprintf("%.2g", v) }}
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Float64Range(1e-6, 1e12), 1, 6).Draw(t, "values")
		label := "<&\x00" + rapid.StringOf(rapid.RuneFrom([]rune("x中\"\uffff"))).Draw(t, "label")
		bars, scatter := Bars{}, Scatter{X: axis, Y: axis}
		curves := Curves{Y: axis, Curves: []Curve{{Label: label, Y: values}}}
		for _, v := range values {
			curves.Steps = append(curves.Steps, Step{Label: label, Value: v - 1e-6})
			bars = append(bars, Bar{Label: label, Value: v, Lo: v / 2, Hi: v * 2})
			scatter.Points = append(scatter.Points, Point{Label: label, X: v, Y: values[0], Front: true})
		}
		for _, c := range []Chart{bars, scatter, curves, Flame{label + ";" + label: int64(values[0])}} {
			file := File(c, label, label)
			if err := xml.Unmarshal([]byte(file), new(struct{})); err != nil || strings.Contains(file, "NaN") || strings.Contains(file, "Inf") {
				t.Fatalf("%v in:\n%s", err, file)
			}
		}
	})
}

func TestBarsAreToScale(t *testing.T) {
	svg := Inline(Bars{{Value: 2, Lo: 1, Hi: 3}, {Value: 8}}, "")
	for _, want := range []string{`width="25.0%"`, `x1="12.5%"`, `x2="37.5%"`} {
		if !strings.Contains(svg, want) {
			t.Errorf("no %s in:\n%s", want, svg)
		}
	}
}

func TestFlameFramesLieUnderTheirCallers(t *testing.T) {
	svg := File(Flame{"main;read": 1, "main;parse": 2, "main;parse;alloc": 1, "gc": 4}, "")
	for _, want := range []string{
		`x="50.00%" y="0" width="50.00%"`, `x="50.00%" y="17" width="37.50%"`, `x="87.50%" y="17" width="12.50%"`, `x="50.00%" y="34" width="12.50%"`,
	} {
		if !strings.Contains(svg, want) {
			t.Errorf("no %s in:\n%s", want, svg)
		}
	}
}

func TestTicksThinOutAsTheRangeWidens(t *testing.T) {
	for hi, want := range map[float64][]float64{6: {1, 1.5, 2, 3, 5}, 25: {1, 2, 5, 10, 20}, 2000: {1, 10, 100, 1000}} {
		if got := (scale{lo: 0.9, hi: hi}).ticks(5); !slices.Equal(got, want) {
			t.Errorf("up to %v: got %v", hi, got)
		}
	}
}
