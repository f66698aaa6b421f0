// Package cursor reads a binary file's values in order, with one check for damage at the end.
package cursor

// Cursor is a place in some bytes. Once a value runs past their end or is
// impossible it is Bad, and gives nothing.
type Cursor struct {
	Rest []byte
	Bad  bool
}

// Fail makes it Bad.
func (c *Cursor) Fail() { c.Rest, c.Bad = nil, true }

// Take reads n bytes.
func (c *Cursor) Take(n int) []byte {
	if n < 0 || n > len(c.Rest) {
		c.Fail()
		return nil
	}
	b := c.Rest[:n]
	c.Rest = c.Rest[n:]
	return b
}

// Uint reads a little-endian number of n bytes.
func (c *Cursor) Uint(n int) (v int) {
	for i, b := range c.Take(n) {
		v |= int(b) << (8 * i)
	}
	return v
}
