package vector

// A Page is the room that is left in one, as offsets into memory.
type Page = struct{ Next, End int }

// ScatterSlack is the room that [Kernels.Scatter] needs in a page beside a key and a value.
const ScatterSlack = 2 + 32

// Scatter appends each row to the page that the top of its hash picks: a byte for the length of its key, one for that
// of its value, and then the two. It stops at a row that has no room, or a length of 128 or more, and returns how many it did.
func (k *Kernels) Scatter(memory []byte, pages []Page, hashes []uint32, keys, values Fields) int {
	if len(hashes) == 0 {
		return 0
	}
	return k.scatter(memory, pages, hashes, &[2]fieldsLayout{keys.first(len(hashes)), values.first(len(hashes))})
}

func scatterPortable(memory []byte, pages []Page, hashes []uint32, columns *[2]fieldsLayout) int {
	for row, hash := range hashes {
		key, value := (*Fields)(&columns[0]).Text(row), (*Fields)(&columns[1]).Text(row)
		page := &pages[uint64(hash)*uint64(len(pages))>>32]
		if len(key)|len(value) >= 128 || page.Next+len(key)+len(value)+ScatterSlack > page.End {
			return row
		}
		page.Next = len(append(append(append(memory[:page.Next], byte(len(key)), byte(len(value))), key...), value...))
	}
	return len(hashes)
}
