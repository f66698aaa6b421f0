package wire

import (
	"context"
	"net"
	"sync"

	"vtlua/host/base/fault"
)

// poolSize connections take turns, so that each has been idle for long enough to
// be awake (see wake), also when two requests run at once. Each costs the game a
// waiting thread.
const poolSize = 6

// Pool holds the connections to one boot of one game. It dials only when a
// connection is needed.
type Pool struct {
	Address string
	// Connect, if set, reaches the address on the game's own machine.
	Connect func(context.Context) (net.Conn, error)

	mu      sync.Mutex
	idle    []*Conn
	open    int // idle, lent, or being dialled for the pool
	probed  bool
	closed  bool
	growing sync.WaitGroup
}

// Dial makes a connection outside the pool, for the caller to close.
func (p *Pool) Dial(ctx context.Context) (*Conn, error) {
	p.mu.Lock()
	probe, closed := !p.probed, p.closed
	p.mu.Unlock()
	if closed {
		return nil, fault.New(fault.Refused, "the connection to %s is closed", p.Address)
	}
	c, err := p.dial(ctx, probe)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.probed = p.probed || err == nil
	return c, err
}

// Get lends the connection whose turn it is. An error means that nothing was sent.
func (p *Pool) Get(ctx context.Context) (*Conn, error) {
	if c := p.take(); c != nil {
		return c, nil
	}
	c, err := p.Dial(ctx)
	if err != nil {
		p.Put(nil)
	}
	return c, err
}

// take returns an idle connection, or counts the one that the caller dials.
func (p *Pool) take() *Conn {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		p.open++
		return nil
	}
	// A second request shows that more will follow.
	for ; p.open < poolSize; p.open++ {
		p.growing.Go(func() {
			c, _ := p.Dial(context.Background()) // whoever needs the connection meets the error again
			p.Put(c)
		})
	}
	longestIdle := p.idle[0]
	p.idle = p.idle[1:]
	return longestIdle
}

// Put takes a connection back, and discards it after any error.
func (p *Pool) Put(c *Conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if c != nil && !c.broken && !p.closed {
		c.wake()
		p.idle = append(p.idle, c)
		return
	}
	p.open--
	if c != nil {
		c.Close()
	}
}

// Close closes the idle connections now, and the lent ones as they return.
func (p *Pool) Close() {
	p.mu.Lock()
	p.closed = true
	for _, c := range p.idle {
		c.Close()
	}
	p.idle = nil
	p.mu.Unlock()
	p.growing.Wait()
}
