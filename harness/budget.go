package harness

import "time"

// enoughSamples is the fewest from which benchstat gives a confidence interval.
const enoughSamples = 6

// allot shares out time among contenders whose runs have the given costs, and
// returns how many more runs each gets, up to most. It evens out the time that
// they get, but nobody has more than enoughSamples while another could still be given one.
func allot(costs []time.Duration, left time.Duration, most int) []int {
	runs := make([]int, len(costs))
	// Stopping just short of an interval would be a waste, so the last few runs count as free.
	timeWithOneMore := func(i int) time.Duration { return time.Duration(min(runs[i]+1, enoughSamples-2)) * costs[i] }
	for _, limit := range []int{enoughSamples, most} {
		for {
			next := -1
			for i, cost := range costs {
				if runs[i] < limit && cost <= left && (next < 0 || timeWithOneMore(i) < timeWithOneMore(next)) {
					next = i
				}
			}
			if next < 0 {
				break
			}
			runs[next]++
			left -= costs[next]
		}
	}
	return runs
}
