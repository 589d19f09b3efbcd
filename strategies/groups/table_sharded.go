// table=sharded: table=locked many times over, with the hash of a key picking one.
// Each lock is still taken once for a batch, but workers seldom want the same one.
// It costs a second hash of every key, and sorting the rows by shard.

package groups

import "hash/maphash"

const shardCount = 32

type shardedTable struct {
	seed   maphash.Seed
	shards [shardCount]lockedTable
	// split holds each worker's rows by shard, as two lists: the bounds of their keys, and their numbers.
	split [][shardCount]struct{ bounds, numbers []uint32 }
}

func newShardedTable(workers int, newShard func(Numbering, int) *Shard) Table {
	t := &shardedTable{seed: maphash.MakeSeed(), split: make([][shardCount]struct{ bounds, numbers []uint32 }, workers)}
	for i := range t.shards {
		t.shards[i].shard = newShard(newMapIndex(), shardCount)
	}
	return t
}

func (t *shardedTable) Add(worker int, rows Rows) error {
	split, keys := &t.split[worker], rows.Keys
	for i, number := range rows.Numbers {
		to := &split[maphash.Bytes(t.seed, keys.Text(i))%shardCount]
		to.bounds = append(to.bounds, keys.Bounds[i*keys.Stride], keys.Bounds[i*keys.Stride+1])
		to.numbers = append(to.numbers, number)
	}
	for turn := range shardCount {
		i := (turn + worker*shardCount/len(t.split)) % shardCount // workers start at different shards
		own := &split[i]
		if len(own.numbers) == 0 {
			continue
		}
		rows.Keys, rows.Numbers = Fields{Data: keys.Data, Bounds: own.bounds, Stride: 2}, own.numbers
		own.bounds, own.numbers = own.bounds[:0], own.numbers[:0]
		if err := t.shards[i].Add(worker, rows); err != nil {
			return err
		}
	}
	return nil
}
