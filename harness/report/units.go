package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/bulkbench/bulkbench/harness/record"
)

// digits writes v with three significant digits, or as many as it has before the point.
func digits(v float64) string {
	decimals := 0
	switch {
	case v < 9.995:
		decimals = 2
	case v < 99.95:
		decimals = 1
	}
	return strconv.FormatFloat(v, 'f', decimals, 64)
}

// trimZeros drops the zeros that end the fraction of a figure such as "2.00 GB", for use as a name.
func trimZeros(figure string) string {
	end := strings.LastIndexAny(figure, "0123456789") + 1
	if !strings.Contains(figure[:end], ".") {
		return figure
	}
	return strings.TrimSuffix(strings.TrimRight(figure[:end], "0"), ".") + figure[end:]
}

func formatSeconds(s float64) string {
	switch {
	case s < 0.9995:
		return digits(s*1000) + " ms"
	case s < 599.5:
		return digits(s) + " s"
	case s < 2*3600:
		return digits(s/60) + " min"
	default:
		return digits(s/3600) + " h"
	}
}

// withPrefix scales v by a power of 1,000, so that it has at most three digits.
func withPrefix(v float64) (number, prefix string) {
	if v < 999.5 {
		return trimZeros(digits(v)), ""
	}
	_, prefix = humanize.ComputeSI(v / 0.9995)
	return digits(v / math.Pow10(3*(1+strings.Index("kMGTPE", prefix)))), prefix
}

func formatBytes(n float64) string {
	number, prefix := withPrefix(n)
	return number + " " + prefix + "B"
}

func formatCount(n float64) string {
	number, prefix := withPrefix(n)
	return number + prefix
}

func formatRatio(r float64) string { return digits(r) + "×" }

func formatShare(share float64) string {
	if share < 0.095 {
		return fmt.Sprintf("%.1f%%", 100*share)
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

func formatInput(in record.Input) string {
	var parts []string
	if in.Bytes > 0 {
		parts = append(parts, formatBytes(float64(in.Bytes)))
	}
	if in.Rows > 0 {
		parts = append(parts, trimZeros(formatCount(float64(in.Rows)))+" rows")
	}
	return strings.Join(parts, ", ")
}

func hardware(m record.Machine) string {
	return fmt.Sprintf("%s, %s, %s", m.CPU, plural(m.Cores, "core"), formatRAM(m.Memory))
}

// formatRAM is coarse, since what a machine reports varies a little from boot to boot.
func formatRAM(bytes int64) string { return humanize.IBytes(uint64(bytes)) }

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// unlessZero formats a figure for which zero means that nothing was measured.
func unlessZero(v float64, format func(float64) string) string {
	if v == 0 {
		return ""
	}
	return format(v)
}
