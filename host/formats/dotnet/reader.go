package dotnet

import "vtlua/host/formats/cursor"

// reader reads the values of the metadata and the code in order.
type reader struct{ cursor.Cursor }

func newReader(data []byte) reader { return reader{cursor.Cursor{Rest: data}} }

// compressed reads the big-endian number of 1, 2 or 4 bytes that blobs use (II.23.2).
func (c *reader) compressed() int {
	v, more := c.Uint(1), 0
	switch {
	case v >= 0xc0:
		v, more = v&0x3f, 3
	case v >= 0x80:
		v, more = v&0x3f, 1
	}
	for _, b := range c.Take(more) {
		v = v<<8 | int(b)
	}
	return v
}
