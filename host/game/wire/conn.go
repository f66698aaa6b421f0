// Package wire speaks ValheimCLI's line protocol over TCP: the greeting, the
// counted replies, STATUS and state pushes. It knows no rule about what may be
// sent. A connection carries one request at a time, because the plugin strands
// the second of two lines that arrive together and runs it much later.
package wire

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strconv"
	"strings"
	"time"

	"vtlua/host/base/fault"
)

// Limits of one reply. A census of 50,000 objects is about 10 MB.
const (
	MaxReplyBytes = 64 << 20
	MaxReplyLines = 1_000_000
)

// answerTime bounds whatever the plugin answers without the game thread, and
// how long after a command's own timeout its reply may still come.
const answerTime = 5 * time.Second

// ErrGarbled marks a reply that does not follow the protocol.
var ErrGarbled = errors.New("garbled reply")

// Conn is one greeted connection. After any error it is broken for good.
type Conn struct {
	tcp    net.Conn
	reader *bufio.Reader
	budget int // bytes that the current reply may still hold
	broken bool
}

// quickConn acknowledges at once after each read. The plugin writes a reply
// line by line with Nagle's algorithm on, so a delayed ACK stalls the rest.
type quickConn struct {
	net.Conn // and not the *TCPConn, whose WriteTo would pass Read by
	tcp      *net.TCPConn
}

func (r quickConn) Read(p []byte) (int, error) {
	n, err := r.tcp.Read(p)
	if quickAckFades {
		quickAck(r.tcp)
	}
	return n, err
}

// exchange sends one line, if any, and runs read under the deadline and ctx.
func (c *Conn) exchange(ctx context.Context, request string, limit time.Duration, read func() error) error {
	if err := fault.Ended(ctx); err != nil {
		return err
	}
	c.budget = MaxReplyBytes
	var deadline time.Time
	if limit > 0 {
		deadline = time.Now().Add(limit)
	}
	err := c.tcp.SetDeadline(deadline)
	stop := context.AfterFunc(ctx, func() { _ = c.tcp.SetDeadline(time.Unix(1, 0)) })
	if err == nil && request != "" {
		_, err = io.WriteString(c.tcp, request+"\n")
	}
	if err == nil {
		err = read()
	}
	c.broken = !stop() || err != nil
	switch {
	case err == nil || errors.Is(err, ErrGarbled):
		return err
	case ctx.Err() != nil:
		return fault.Ended(ctx)
	case errors.Is(err, os.ErrDeadlineExceeded):
		return fault.New(fault.Timeout, "no reply within %s", limit)
	}
	return fault.New(fault.Failed, "the connection closed before the reply: %w", err)
}

func (c *Conn) line() (string, error) {
	var long []byte
	for {
		part, err := c.reader.ReadSlice('\n')
		if c.budget -= len(part); c.budget < 0 {
			return "", garbled("it is larger than the limit of %d MiB", MaxReplyBytes>>20)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			long = append(long, part...)
			continue
		}
		if err != nil {
			return "", err
		}
		if long != nil {
			part = append(long, part...)
		}
		return strings.TrimSuffix(string(part[:len(part)-1]), "\r"), nil
	}
}

// prefixed reads a line that must start with prefix, and returns the rest.
func (c *Conn) prefixed(prefix string) (string, error) {
	line, err := c.line()
	rest, ok := strings.CutPrefix(line, prefix)
	if err == nil && !ok {
		err = garbled("expected %s, got %.80q", prefix, line)
	}
	return rest, err
}

// count reads "<name>:<n>".
func (c *Conn) count(name string) (int, error) {
	header, err := c.prefixed(name + ":")
	if err != nil {
		return 0, err
	}
	count, err := strconv.Atoi(header)
	if err != nil || count < 0 || count > MaxReplyLines {
		return 0, garbled("%s counts %.40q lines, and the limit is %d", name, header, MaxReplyLines)
	}
	return count, nil
}

// output reads a command's reply: the count, that many lines of anything, and the end.
func (c *Conn) output() ([]string, error) {
	count, err := c.count("OUTPUT")
	if err != nil {
		return nil, err
	}
	lines := make([]string, 0, min(count, 1024))
	for range count {
		line, err := c.line()
		if err != nil {
			return nil, err
		}
		lines = append(lines, line)
	}
	_, err = c.prefixed("END_OUTPUT")
	return lines, err
}

func garbled(format string, args ...any) error {
	return fault.New(fault.Failed, "%w: %s", ErrGarbled, fmt.Sprintf(format, args...)).
		WithFix("check that the port belongs to a current ValheimCLI (vtlua setup --cli)")
}

// Command runs one console command on the game thread and returns what it
// printed. The plugin's own timeout is a reply like any other.
func (c *Conn) Command(ctx context.Context, text string, timeout time.Duration) (lines []string, err error) {
	seconds := strconv.FormatFloat(max(timeout, time.Millisecond).Round(time.Millisecond).Seconds(), 'f', -1, 64)
	err = c.exchange(ctx, "CMDT:"+seconds+":"+text, timeout+answerTime, func() (err error) {
		lines, err = c.output()
		return err
	})
	return lines, err
}

// Listed is one console command that the game knows.
type Listed struct {
	Name, Description string
	Cheat             bool
}

// Commands lists the game's console commands.
func (c *Conn) Commands(ctx context.Context) (listed []Listed, err error) {
	err = c.exchange(ctx, "LIST_COMMANDS", answerTime, func() (err error) {
		listed, err = c.listing()
		return err
	})
	return listed, err
}

// listing reads entries of "name|description|cheat or nothing". The plugin counts
// entries and writes a description as the mod gave it, with any line break or "|".
func (c *Conn) listing() (listed []Listed, err error) {
	count, err := c.count("COMMANDS")
	var entry []string
	for lines := 0; err == nil; lines++ {
		var line string
		switch line, err = c.line(); {
		case err != nil:
		case line == "END_COMMANDS" && len(listed) >= count:
			return listed, nil
		case line == "END_COMMANDS" || lines == MaxReplyLines:
			err = garbled("COMMANDS counts %d commands, and lists %d", count, len(listed))
		default:
			entry = append(entry, line)
			if cheat := strings.HasSuffix(line, "|cheat"); cheat || strings.HasSuffix(line, "|") {
				text := strings.Join(entry, "\n")
				name, description, _ := strings.Cut(text[:strings.LastIndex(text, "|")], "|")
				listed, entry = append(listed, Listed{name, description, cheat}), nil
			}
		}
	}
	return nil, err
}

// Close frees the connection. The plugin never notices an idle socket closing
// and would poll it for ever; a malformed request makes it write, and notice.
func (c *Conn) Close() {
	if !c.broken {
		_ = c.tcp.SetDeadline(time.Now().Add(time.Second))
		_, _ = io.WriteString(c.tcp, "CMDT:\n")
	}
	c.broken = true
	_ = c.tcp.Close()
}
