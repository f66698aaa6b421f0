// Package link carries calls and connections between two vtluas over one pair
// of pipes. Each call has a yamux stream of its own, with a line of JSON each
// way. Nothing is ever sent again.
package link

import (
	"bufio"
	"errors"
	"io"
	"net"
	"os"
	"sync"
	"time"

	"github.com/hashicorp/yamux"
)

// ErrLost is the error of a call whose link has ended. The call may have run.
var ErrLost = errors.New("the link was lost")

// Link is one end.
type Link struct {
	session *yamux.Session
}

// New starts a link that ends with either pipe, or once the other end has not
// answered for the time of silence. Exactly one end is the first.
func New(from io.Reader, to io.Writer, first bool, silence time.Duration) *Link {
	// yamux ends by closing its connection, which would not wake a read of standard input.
	inner, outer := net.Pipe()
	go func() {
		_, _ = io.Copy(outer, from)
		outer.Close()
	}()
	go func() {
		_, _ = io.Copy(to, outer)
		outer.Close()
	}()
	config := yamux.DefaultConfig()
	config.LogOutput, config.KeepAliveInterval, config.ConnectionWriteTimeout = io.Discard, silence/6, silence
	config.MaxStreamWindowSize = 2 << 20 // OpenSSH's own, so that files travel as fast as with scp
	begin := yamux.Server
	if first {
		begin = yamux.Client
	}
	session, _ := begin(inner, config) // the config is valid
	return &Link{session}
}

// Done closes when the link has ended.
func (l *Link) Done() <-chan struct{} { return l.session.CloseChan() }

// Ended reports whether Done has closed.
func (l *Link) Ended() bool { return l.session.IsClosed() }

// Close ends the link, and every call and connection on it.
func (l *Link) Close() { _ = l.session.Close() }

// stream behaves as a TCP connection does where its users tell the difference.
type stream struct {
	*yamux.Stream
	reader *bufio.Reader
}

func newStream(s *yamux.Stream) *stream { return &stream{s, bufio.NewReader(s)} }

func (s *stream) Read(p []byte) (int, error) {
	n, err := s.reader.Read(p)
	return n, asDeadline(err)
}

func (s *stream) Write(p []byte) (int, error) {
	n, err := s.Stream.Write(p)
	return n, asDeadline(err)
}

// Close also ends a read that is waiting.
func (s *stream) Close() error {
	_ = s.SetReadDeadline(time.Unix(1, 0))
	return s.Stream.Close()
}

func asDeadline(err error) error {
	if errors.Is(err, yamux.ErrTimeout) {
		return os.ErrDeadlineExceeded
	}
	return err
}

// Join copies both ways until one side ends, and closes both.
func Join(a, b io.ReadWriteCloser) {
	var both sync.WaitGroup
	for _, pair := range [][2]io.ReadWriteCloser{{a, b}, {b, a}} {
		both.Go(func() {
			_, _ = io.Copy(pair[0], pair[1])
			a.Close()
			b.Close()
		})
	}
	both.Wait()
}
