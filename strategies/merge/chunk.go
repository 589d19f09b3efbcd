package merge

// chunkSize is the unit in which an output is filled and written.
const chunkSize = 512 << 10

// A chunk is a stretch of the output. Text is put in while it is planned;
// spans of files leave gaps, which the worker that writes it fills.
type chunk struct {
	offset int64
	size   int
	gaps   []gap
	// buffer is borrowed as late as possible, so that a chunk that only waits takes no memory.
	buffer []byte
}

type gap struct {
	at   int
	from span
}

func (c *chunk) borrow(pool *bufferPool) (err error) {
	if c.buffer == nil {
		c.buffer, err = pool.get()
	}
	return err
}

func (c *chunk) release(pool *bufferPool) {
	if c.buffer != nil {
		pool.put(c.buffer)
	}
}

// addText takes as much of text as there is room for, and returns the rest.
func (c *chunk) addText(pool *bufferPool, text []byte) (rest []byte, err error) {
	if err := c.borrow(pool); err != nil {
		return text, err
	}
	n := copy(c.buffer[c.size:], text)
	c.size += n
	return text[n:], nil
}

// addSpan takes as much of s as there is room for, and returns the rest.
func (c *chunk) addSpan(s span) (rest span) {
	taken := s
	taken.end = min(s.end, s.start+int64(chunkSize-c.size))
	c.gaps = append(c.gaps, gap{c.size, taken})
	c.size += int(taken.len())
	s.start = taken.end
	return s
}

// fill returns the chunk's bytes.
func (c *chunk) fill(m *merger) ([]byte, error) {
	defer m.onCore()()
	if err := c.borrow(&m.buffers); err != nil {
		return nil, err
	}
	for _, g := range c.gaps {
		if err := m.inputs.readSpan(c.buffer[g.at:][:g.from.len()], g.from); err != nil {
			return nil, err
		}
	}
	return c.buffer[:c.size], nil
}
