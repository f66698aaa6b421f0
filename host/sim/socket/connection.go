package socket

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

type connection struct {
	*Server
	conn     net.Conn
	name     string
	socket   chan []byte   // what has arrived and has not been read
	buffer   []byte        // what has been read and not handled
	gone     chan struct{} // closed when the peer has closed
	readErr  error
	more     bool // the socket held bytes when the last reply ended
	original bool
}

func newConnection(s *Server, conn net.Conn, number int) *connection {
	return &connection{
		Server: s, conn: conn, name: fmt.Sprint("#", number), original: s.Faults.Has("original-plugin"),
		socket: make(chan []byte, 1024), gone: make(chan struct{}),
	}
}

func (c *connection) receive() {
	defer close(c.gone)
	defer close(c.socket)
	chunk := make([]byte, 16<<10)
	for c.readErr == nil {
		var n int
		if n, c.readErr = c.conn.Read(chunk); n > 0 {
			c.socket <- bytes.Clone(chunk[:n])
		}
	}
}

func (c *connection) closed() bool {
	select {
	case <-c.gone:
		return true
	default:
		return false
	}
}

// line reads the next request. The real plugin reads through a buffer but polls
// only the socket, so a line that came with another waits for further bytes.
func (c *connection) line() (string, bool) {
	for c.Polling && !c.more {
		time.Sleep(idlePoll)
		if c.more = len(c.socket) > 0; c.closed() && len(c.socket) == 0 {
			return "", false
		}
	}
	for {
		if line, rest, ok := bytes.Cut(c.buffer, []byte("\n")); ok {
			c.buffer, c.more = rest, len(c.socket) > 0
			return strings.TrimSpace(string(line)), true
		}
		chunk, ok := <-c.socket
		if !ok {
			return "", false
		}
		c.buffer = append(c.buffer, chunk...)
	}
}

func (c *connection) send(lines ...string) {
	end := "\n"
	if runtime.GOOS == "windows" {
		end = "\r\n"
	}
	if !c.Polling {
		lines = []string{strings.Join(lines, end)}
	}
	for _, line := range lines {
		_, _ = io.WriteString(c.conn, line+end) // the reader notices a closed connection
	}
}

func (c *connection) reply(lines ...string) {
	c.more = len(c.socket) > 0
	c.send(lines...)
}

func block(kind string, lines []string) []string {
	return slices.Concat([]string{fmt.Sprint(kind, ":", len(lines))}, lines, []string{"END_" + kind})
}

func (c *connection) serve() {
	c.Game.Record("open", c.name)
	c.Game.LogCLI("Info", "CLI client connected")
	defer c.conn.Close()
	defer c.subscribers.Delete(c)
	go c.receive()
	if f, ok := c.Faults.Holds("foreign-listener"); ok {
		if f.Value != "silent" {
			c.send(cmp.Or(f.Value, "HTTP/1.1 400 Bad Request"))
		}
		for range c.socket {
		}
		return
	}
	c.send("VALHEIM_CLI_READY")
	if !c.original {
		c.send("VALHEIM_CLI_CAPS completion")
	}
	// The plugin notices a closed connection only while it has something to write.
	heard, noticed := false, false
	for {
		line, ok := c.line()
		if !ok {
			break
		}
		heard, noticed = true, line == "CMDT:"
		if !c.handle(line) {
			noticed = true
			break
		}
	}
	if !heard && !errors.Is(c.readErr, io.EOF) {
		c.Game.LogCLI("Error", "Client handler error: Unable to write data to the transport connection: The socket has been shut down.")
	} else if !noticed {
		c.Game.Record("leak", c.name)
	} else {
		c.Game.LogCLI("Info", "CLI client disconnected")
	}
	c.Game.Record("close", c.name)
}

// handle answers one line; false ends the connection.
func (c *connection) handle(line string) bool {
	switch verb, rest, colon := strings.Cut(line, ":"); {
	case line == "PING":
		c.reply("PONG")
	case line == "STATE":
		c.reply("STATE:" + c.Game.State())
	case line == "STATUS":
		c.reply("STATUS:" + c.Game.Status())
	case line == "SUBSCRIBE_STATE":
		c.subscribers.Store(c, true)
		c.reply("SUBSCRIBED")
	case line == "UNSUBSCRIBE_STATE":
		c.subscribers.Delete(c)
		c.reply("UNSUBSCRIBED")
	case line == "LIST_COMMANDS":
		c.reply(block("COMMANDS", c.Game.Commands())...)
	case verb == "CMD" && colon:
		return c.command(30, rest)
	case verb == "CMDT" && colon && !c.original:
		number, text, found := strings.Cut(rest, ":")
		if seconds, err := strconv.ParseFloat(strings.TrimSpace(number), 64); found && err == nil && !math.IsNaN(seconds) {
			return c.command(seconds, text)
		}
		c.reply(block("OUTPUT", []string{"ERROR: code=bad_request message=expected CMDT:<seconds>:<command>"})...)
	}
	return true
}

func (c *connection) command(seconds float64, text string) bool {
	text = strings.TrimSpace(strings.Join(strings.FieldsFunc(text, unicode.IsControl), ""))
	if text == "" {
		c.reply(block("OUTPUT", []string{"ERROR: code=empty_command message=Empty command."})...)
		return true
	}
	c.Game.Record("command", text)
	r := c.request(text, c.Faults.Command(text))
	c.Game.LogCLI("Info", fmt.Sprintf("Queued CLI command #%d (timeout %.0fs): %s", r.ID, seconds, text))
	for _, f := range r.Faults {
		c.Game.Record("fault", f.Name)
		if f.Name == "timeout-unstarted" || f.Name == "lost-reply" && !f.After {
			seconds = 0
		}
	}
	lines := c.await(r, time.Duration(min(max(seconds, 0), 1e6)*float64(time.Second)))
	if lines != nil && r.Abandoned() {
		c.Game.LogCLI("Warning", fmt.Sprintf("CLI command #%d timed out after %.0fs: %s", r.ID, seconds, text))
	}
	return lines != nil && c.answer(r, lines)
}

// await runs the request, and returns nil when the peer has gone meanwhile.
func (c *connection) await(r *Request, timeout time.Duration) []string {
	if timeout == 0 {
		return r.expire()
	}
	began := time.Now()
	c.enqueue(r)
	c.Game.Wake()
	expiry := time.NewTimer(timeout)
	defer expiry.Stop()
	select {
	case <-r.done:
	case <-expiry.C:
	case <-c.Overdue:
	case <-c.gone:
	}
	if c.Polling {
		time.Sleep(completionPoll - time.Since(began)%completionPoll)
	}
	select {
	case <-r.done:
		return r.lines
	default:
	}
	defer c.Game.Wake()
	if lines := r.expire(); !c.closed() {
		return lines
	}
	return nil
}

// answer sends a reply, as the request's faults spoil it.
func (c *connection) answer(r *Request, lines []string) bool {
	if f, ok := r.Faults.Find("late-lines"); ok {
		c.Stray(cmp.Or(f.Value, "OK: a late line of an earlier request"))
		r.locked(func() { c.note(1, r.ID-1) })
	}
	if _, ok := r.Faults.Find("timeout-started"); ok {
		dropped := len(lines)
		defer r.locked(func() { c.note(dropped, r.ID) })
		r.locked(func() { r.lines = nil })
		lines = r.expire()
	}
	framed := block("OUTPUT", c.withLeaks(lines))
	if f, ok := r.Faults.Find("late-reply"); ok {
		select {
		case <-time.After(f.Duration(time.Second)):
		case <-c.gone:
		}
	}
	if f, ok := r.Faults.Find("lost-reply"); ok {
		return f.Value == "silent"
	}
	if f, ok := r.Faults.Find("garbled-reply"); ok {
		switch f.Value {
		case "cut":
			c.send(framed[:len(framed)-1]...)
			return false
		case "lines":
			for i := 1; i < len(framed)-1; i++ {
				framed[i] = "\ufffd" + framed[i][len(framed[i])/2:]
			}
		default:
			framed[0] = "OUTP\ufffdT:?"
		}
	}
	c.reply(framed...)
	return true
}
