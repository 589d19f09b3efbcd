package ticks

import (
	"bytes"
	"math"

	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// parseClock returns the minute of the day in a time such as 09:00:01, 9:00:01,
// 09:00:01.500, 9:00:01 PM or 下午 9:00:01, which may stand behind a date and before a zone, or in 20240102090001.
func parseClock(text []byte) (clock uint16, ok bool) {
	text = bytes.TrimSpace(text)
	colon := bytes.IndexByte(text, ':')
	if colon < 0 {
		return parseCompact(text)
	}
	// A date must end where the hour begins, or "140:48:05" would pass for an hour.
	hourAt := bytes.LastIndexAny(text[:colon], " T_") + 1
	hour, hourOK := smallNumber(text[hourAt:colon])
	minute, rest, minuteOK := cutSixtieths(text[colon:])
	if _, after, hasSeconds := cutSixtieths(rest); hasSeconds {
		rest = skipFraction(after)
	}
	rest = bytes.TrimSpace(rest)
	// A word in the place of the date may be "afternoon" in some language, and must not be passed over.
	if date := bytes.TrimRight(text[:hourAt], " T_,.日"); len(date) > 0 && date[len(date)-1]-'0' > 9 {
		half := date[bytes.LastIndexByte(date, ' ')+1:]
		if len(rest) > 0 || !isMorning(half) && !isAfternoon(half) {
			return 0, false
		}
		rest = half
	}
	switch {
	case len(rest) == 0, isZone(rest):
	case hour >= 1 && hour <= 12 && isMorning(rest):
		hour %= 12
	case hour >= 1 && hour <= 12 && isAfternoon(rest):
		hour = hour%12 + 12
	default:
		return 0, false
	}
	return hour*60 + minute, hourOK && minuteOK && hour < 24 && minute < 60
}

// parseCompact reads a date and time without colons, such as 20240102090001, 20240102090001500 or
// 20240102T090001.5. The date must be a real one, which tells it from a count of seconds since 1970.
func parseCompact(text []byte) (clock uint16, ok bool) {
	const date, seconds, milliseconds = len("20060102"), len("150405"), len("150405000")
	if len(text) < date+seconds {
		return 0, false
	}
	digits := bytes.TrimLeft(text[date:], " T_")
	if len(digits) < seconds {
		return 0, false
	}
	var pairs [7]uint16
	for i := range pairs {
		pair := text[2*i:]
		if 2*i >= date {
			pair = digits[2*i-date:]
		}
		if pairs[i], ok = smallNumber(pair[:2]); !ok {
			return 0, false
		}
	}
	century, month, day, hour, minute, second := pairs[0], pairs[2], pairs[3], pairs[4], pairs[5], pairs[6]
	rest := skipFraction(digits[seconds:])
	if len(digits) == milliseconds {
		rest = bytes.TrimLeft(rest, "0123456789")
	}
	isDate := (century == 19 || century == 20) && month-1 < 12 && day-1 < 31
	return hour*60 + minute, isDate && hour < 24 && minute < 60 && second <= 60 && (len(rest) == 0 || isZone(rest))
}

func isMorning(word []byte) bool {
	return bytes.EqualFold(word, []byte("AM")) || string(word) == "上午"
}

func isAfternoon(word []byte) bool {
	return bytes.EqualFold(word, []byte("PM")) || string(word) == "下午"
}

func smallNumber(text []byte) (n uint16, ok bool) {
	for _, c := range text {
		if c-'0' > 9 {
			return 0, false
		}
		n = n*10 + uint16(c-'0')
	}
	return n, len(text) == 1 || len(text) == 2
}

// cutSixtieths reads a colon and two digits. It allows 60, for a leap second.
func cutSixtieths(text []byte) (n uint16, rest []byte, ok bool) {
	if len(text) < 3 || text[0] != ':' {
		return 0, text, false
	}
	n, ok = smallNumber(text[1:3])
	return n, text[3:], ok && n <= 60
}

func skipFraction(text []byte) []byte {
	if len(text) < 2 || text[0] != '.' && text[0] != ',' && text[0] != ':' {
		return text
	}
	for text = text[1:]; len(text) > 0 && text[0]-'0' <= 9; {
		text = text[1:]
	}
	return text
}

func isZone(text []byte) bool {
	return string(text) == "Z" || (text[0] == '+' || text[0] == '-') && len(text) >= 3 && len(bytes.Trim(text[1:], "0123456789:")) == 0
}

// invalidClock stands for a field that holds no time.
const invalidClock = math.MaxUint16

// readClocks fills clocks from a column. Neighbouring ticks mostly have the same time, which is parsed once.
func readClocks(times *vector.Fields, clocks []uint16) {
	for row := 0; row < len(clocks); {
		clock, ok := parseClock(times.Text(row))
		if !ok {
			clock = invalidClock
		}
		for end := times.Repeats(row, len(clocks)); row < end; row++ {
			clocks[row] = clock
		}
	}
}
