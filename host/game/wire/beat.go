package wire

import (
	"io"
	"time"
)

// wake lets the connection's next request be read at once.
//
// The plugin looks at an idle socket only every 50 ms, but once it has seen a
// byte it blocks until the line is whole, and then trims it. So the next line
// begins now, with a space. Timing a request to the plugin's next look instead
// costs a whole beat whenever its sleep or our own thread runs a little late.
func (c *Conn) wake() {
	_ = c.tcp.SetWriteDeadline(time.Now().Add(answerTime))
	_, _ = io.WriteString(c.tcp, " ") // the next request meets any error again
}
