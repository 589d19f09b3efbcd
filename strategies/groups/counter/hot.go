package counter

const (
	hotBits = 14
	// One in hotSample of the keys that miss gets a try at a slot.
	hotSample = 32
	// hotAfter is how many keys a worker adds before a table repays its making.
	hotAfter = 1 << hotBits
)

// A hotTable counts frequent keys where they are found. A key has one slot that
// it can be in. It takes that slot if nobody has been counted there, and from its
// first hit on it stays. Frequent keys get there first, and nothing is ever evicted.
type hotTable[K Key] struct {
	seed  Seed
	slots [1 << hotBits]Tally[K]
}

// filter counts the keys that are in the table, and returns the others.
func (h *hotTable[K]) filter(keys []K) []K {
	missed, seed := 0, h.seed
	for _, key := range keys {
		slot := &h.slots[Hash(key, seed)>>(64-hotBits)]
		// Hit or miss cannot be predicted, so both take the same steps.
		hit := same(slot.Key, key)
		slot.Count += uint64(hit)
		keys[missed] = key
		missed += 1 - hit
	}
	for i := 0; i < missed; i += hotSample {
		if slot := &h.slots[Hash(keys[i], seed)>>(64-hotBits)]; slot.Count == 0 {
			slot.Key = keys[i]
		}
	}
	return keys[:missed]
}
