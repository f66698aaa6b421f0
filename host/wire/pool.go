package wire

import (
	"context"
	"slices"
	"sync"
	"time"

	"vtlua/host/fault"
)

// After each reply the plugin looks at that socket again only every 50 ms, and
// a command then takes 20 ms. Taking turns on three connections hides the
// wait: one of them is always about to be looked at.
const (
	pollBeat = 50 * time.Millisecond
	poolSize = 3
	// A request needs this long to be in the socket before the plugin looks.
	sendTime = 200 * time.Microsecond
)

// Pool holds the connections to one boot of one game. It dials only when a
// connection is needed.
type Pool struct {
	Address string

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
	c, err := dial(ctx, p.Address, probe)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.probed = p.probed || err == nil
	return c, err
}

// Get lends the connection that the plugin will look at soonest. An error
// means that nothing was sent.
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
	wait := func(c *Conn) time.Duration { return pollBeat - (time.Since(c.replied)+sendTime)%pollBeat }
	best := slices.MinFunc(p.idle, func(a, b *Conn) int { return int(wait(a) - wait(b)) })
	p.idle = slices.DeleteFunc(p.idle, func(c *Conn) bool { return c == best })
	return best
}

// Put takes a connection back, and discards it after any error.
func (p *Pool) Put(c *Conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if c != nil && !c.broken && !p.closed {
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
