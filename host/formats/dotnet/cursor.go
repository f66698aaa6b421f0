package dotnet

// cursor reads bytes in order. Past the end it gives nothing and is short.
type cursor struct {
	rest  []byte
	short bool
}

func (c *cursor) take(n int) []byte {
	if n < 0 || n > len(c.rest) {
		c.rest, c.short = nil, true
		return nil
	}
	b := c.rest[:n]
	c.rest = c.rest[n:]
	return b
}

// uint reads a little-endian number of n bytes.
func (c *cursor) uint(n int) (v int) {
	for i, b := range c.take(n) {
		v |= int(b) << (8 * i)
	}
	return v
}

// compressed reads the big-endian number of 1, 2 or 4 bytes that blobs use (II.23.2).
func (c *cursor) compressed() int {
	v, more := c.uint(1), 0
	switch {
	case v >= 0xc0:
		v, more = v&0x3f, 3
	case v >= 0x80:
		v, more = v&0x3f, 1
	}
	for _, b := range c.take(more) {
		v = v<<8 | int(b)
	}
	return v
}
