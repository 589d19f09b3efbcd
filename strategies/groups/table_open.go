// table=open: table=private with an [Index] in place of the Go map. It looks up a whole
// column at a time, with no call and few branches. It is a hash table that we must maintain.

package groups

func newOpenTable(workers int, newShard func(Numbering, int) *Shard) Table {
	return &privateTable{make([]*Shard, workers), func() *Shard { return newShard(NewIndex(), workers) }}
}
