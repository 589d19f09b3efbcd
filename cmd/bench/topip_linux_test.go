package main

import (
	"encoding/binary"
	"net/netip"
	"testing"
)

func peakOfTopIP(t *testing.T, input []byte, args ...string) int64 {
	t.Helper()
	return peakOf(t, input, append([]string{"topip", "-", "-k", "20000"}, args...)...)
}

func TestTopIPKeepsToItsCap(t *testing.T) {
	skipUnderRaceDetector(t)
	// As keys alone, these addresses are as large as the cap.
	const limit, lines = 64_000_000, 4_000_000
	var input []byte
	for i := range uint32(lines) {
		addr := [16]byte{1: 1}
		binary.BigEndian.PutUint32(addr[12:], i)
		input = append(netip.AddrFrom16(addr).AppendTo(input), '\n')
	}
	for _, args := range [][]string{{}, {"--delimiter", ","}, {"--workers", "64"}, {"--strategy", "count=sort"}, {"--strategy", "count=buckets"}} {
		if peak := peakOfTopIP(t, input, append(args, "--memory", "64MB")...); peak > limit {
			t.Errorf("%v: the peak was %d bytes", args, peak)
		}
	}
	if peak := peakOfTopIP(t, input); peak <= limit {
		t.Errorf("the input needs only %d bytes without the cap, so it does not test that", peak)
	}
}
