package clr

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/game/wire"
)

const (
	protocol   = 1
	maxName    = 4 << 10
	maxRequest = 16 << 20
	maxReply   = 200 << 20 // the bridge's 64 Mi characters, in UTF-8
)

// conn is one connection to a bridge: a line of JSON each way for a request.
type conn struct {
	socket  net.Conn
	reader  *bufio.Reader
	partial []byte
	lastID  int
	broken  bool
}

// reply is the bridge's answer. Values are as encoding/json reads them into an any.
type reply struct {
	ID      int
	Error   *failure
	Moved   int
	Values  []any
	Fields  map[string]any
	Items   []any
	Keys    []any
	Bytes   []byte
	Type    string
	Owners  []string
	Names   []string
	Methods []string

	Spy   int
	Calls []spiedCall
	More  bool
	Lost  string

	Protocol int
	Stamp    int
	Watching bool
}

func newConn(socket net.Conn) *conn {
	return &conn{socket: socket, reader: bufio.NewReaderSize(socket, 64<<10)}
}

func (c *conn) close() { _ = c.socket.Close() }

// exchange sends r and reads its reply. While that is overdue it asks slow, unless
// that is nil, whether to give up. A request that ran out of time leaves the
// connection usable, and with it the references: its late reply is skipped.
func (c *conn) exchange(ctx context.Context, r request, slow func() error) (*reply, error) {
	c.lastID++
	r.ID = c.lastID
	line, err := json.Marshal(r)
	if err != nil {
		return nil, err
	}
	const glance = 250 * time.Millisecond
	deadline := time.Now().Add(r.timeout)
	late := func() error {
		if err := fault.Ended(ctx); err != nil || time.Now().Before(deadline) {
			return err
		}
		return fault.New(fault.Timeout, "it did not finish within %v s", r.timeout.Seconds())
	}
	_ = c.socket.SetDeadline(deadline) // a closed socket fails the write
	defer context.AfterFunc(ctx, func() { _ = c.socket.SetDeadline(time.Now()) })()
	if _, err := c.socket.Write(append(line, '\n')); err != nil {
		return nil, c.breaks(late())
	}
	for {
		_ = c.socket.SetReadDeadline(time.Now().Add(min(glance, time.Until(deadline))))
		answer, err := c.read()
		timeout, _ := errors.AsType[net.Error](err)
		switch {
		case timeout != nil && timeout.Timeout():
			if err = late(); err == nil && slow != nil {
				err = slow()
			}
			if err != nil {
				return nil, err
			}
		case errors.Is(err, wire.ErrGarbled):
			return nil, c.breaks(err)
		case err != nil:
			return nil, c.breaks(nil)
		case answer.ID == r.ID:
			return answer, nil
		}
	}
}

func (c *conn) breaks(why error) error {
	if c.broken = true; why != nil {
		return why
	}
	return fault.New(fault.Failed, "the connection closed before the reply")
}

func (c *conn) read() (*reply, error) {
	for {
		chunk, err := c.reader.ReadSlice('\n')
		if c.partial = append(c.partial, chunk...); len(c.partial) > maxReply {
			return nil, fault.New(fault.Failed, "%w: it does not end", wire.ErrGarbled)
		}
		if err == nil {
			break
		} else if !errors.Is(err, bufio.ErrBufferFull) {
			return nil, err
		}
	}
	line := bytes.TrimSpace(c.partial)
	c.partial = nil
	answer := new(reply)
	if err := json.Unmarshal(line, answer); err != nil || answer.ID < 1 || answer.ID > c.lastID {
		return nil, fault.New(fault.Failed, "%w: the bridge sent %d bytes that answer no request", wire.ErrGarbled, len(line))
	}
	return answer, nil
}
