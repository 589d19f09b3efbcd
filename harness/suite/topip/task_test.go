package topip

import (
	"testing"
)

func TestPeersMayOnlyBreakTiesDifferently(t *testing.T) {
	const want = "ip,count\n9.0.0.1,10\n10.0.0.1,10\n1.1.1.1,9\n"
	for output, right := range map[string]bool{
		"10.0.0.1,10\n9.0.0.1,10\n2.2.2.2,9\n": true,
		"10.0.0.1,10\n9.0.0.2,10\n1.1.1.1,9\n": false,
		"9.0.0.1,10\n10.0.0.1,10\n1.1.1.1,8\n": false,
		"9.0.0.1,10\n10.0.0.1,10\n":            false,
		"":                                     false,
	} {
		if err := sameRanking([]byte(output), []byte(want)); (err == nil) != right {
			t.Errorf("%q gives %v", output, err)
		}
	}
}
