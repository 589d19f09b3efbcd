package datagen

import (
	"net/netip"
	"time"
)

var (
	requestStarts = [...]string{"GET /items/", "GET /img/thumb-", "GET /search?q=", "POST /api/v2/orders/"}
	statuses      = [...]string{"200", "200", "200", "200", "200", "304", "404", "302"}
	referrers     = [...]string{"-", "-", "https://example.com/", "https://shop.example.org/cart"}
	userAgents    = [...]string{
		"curl/8.5.0",
		"Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0",
		"Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) Mobile/15E148",
		"Mozilla/5.0 (compatible; ExampleBot/2.1)",
	}
	visitNotes = [...]string{"first visit", "came back, bought nothing", "asked:\nis it in \"\"stock\"\"?", "from the newsletter, on a phone"}
)

const (
	logStart       = 1_767_225_600 // 2026-01-01, in Unix time
	linesPerSecond = 1000
	logTimeLayout  = "02/Jan/2006:15:04:05 -0700"
)

func (a Addresses) appendLine(buf []byte, addr netip.Addr, r *Rand, row int64) []byte {
	second := logStart + row/linesPerSecond
	switch a.Shape {
	case AddressList:
		buf = addr.AppendTo(buf)
	case AddressLog:
		buf = append(addr.AppendTo(buf), " - - ["...)
		buf = time.Unix(second, 0).UTC().AppendFormat(buf, logTimeLayout)
		buf = append(append(buf, `] "`...), requestStarts[r.N(len(requestStarts))]...)
		buf = appendNatural(buf, r.N(100_000))
		for range a.Padding {
			buf = append(buf, 'x')
		}
		buf = append(append(buf, ` HTTP/1.1" `...), statuses[r.N(len(statuses))]...)
		buf = appendNatural(append(buf, ' '), r.N(50_000))
		buf = append(append(buf, ` "`...), referrers[r.N(len(referrers))]...)
		buf = append(append(append(buf, `" "`...), userAgents[r.N(len(userAgents))]...), '"')
	case AddressCSV:
		buf = append(appendNatural(buf, int(second)), `,"`...)
		buf = append(append(buf, visitNotes[r.N(len(visitNotes))]...), `",`...)
		buf = appendNatural(append(addr.AppendTo(buf), ','), r.N(50_000))
	}
	if a.CRLF {
		buf = append(buf, '\r')
	}
	return append(buf, '\n')
}
