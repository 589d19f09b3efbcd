package groups

// mapIndex is a [Numbering] in a Go map.
type mapIndex struct {
	ids  map[string]uint32
	keys List
}

func newMapIndex() *mapIndex { return &mapIndex{ids: map[string]uint32{}} }

func (m *mapIndex) Append(ids []uint32, keys *Fields, n int) []uint32 {
	for row := range n {
		key := keys.Text(row)
		id, known := m.ids[string(key)]
		if !known {
			id = uint32(len(m.ids))
			m.ids[string(key)] = id
			m.keys.Add(key)
		}
		ids = append(ids, id)
	}
	return ids
}

func (m *mapIndex) Keys() *List { return &m.keys }

// Size counts each key twice, and an entry of a map that is half full.
func (m *mapIndex) Size() int { return 2*m.keys.Size() + 50*len(m.ids) }

func (m *mapIndex) Reset() {
	clear(m.ids)
	m.keys.Reset()
}
