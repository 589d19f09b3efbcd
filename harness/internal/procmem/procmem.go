// Package procmem reads how much memory a process holds.
package procmem

// Usage is resident memory in bytes. What the system does not tell is zero.
type Usage struct {
	// Resident is the sum of Anon and Mapped.
	Resident, Anon, Mapped int64
	// Peak is the most that was resident since the process began its program.
	Peak int64
}

// Sum adds up the usage of several processes. Their peaks may not have
// coincided, so its Peak is the largest that is certain.
func Sum(pids []int) Usage {
	var sum Usage
	for _, pid := range pids {
		u := Of(pid)
		sum.Resident += u.Resident
		sum.Anon += u.Anon
		sum.Mapped += u.Mapped
		sum.Peak = max(sum.Peak, u.Peak, sum.Resident)
	}
	return sum
}

// Tree lists a process and all of its descendants.
func Tree(pid int) []int {
	pids := []int{pid}
	for i := 0; i < len(pids); i++ {
		pids = append(pids, children(pids[i])...)
	}
	return pids
}
