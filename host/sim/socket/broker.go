package socket

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"vtlua/host/sim/faults"
)

// Request is one command, from its line to its reply.
type Request struct {
	ID     int
	Text   string
	Faults faults.List // those that this command triggered

	broker                    *Broker
	lines                     []string
	started, async, abandoned bool
	dropped                   int
	done                      chan struct{}
}

// Broker is the one queue that all connections feed and the game thread drains.
type Broker struct {
	mu        sync.Mutex
	last      int
	queue     []*Request
	ownerless []string
	notes     []string
}

func split(text string) []string {
	return strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
}

func (b *Broker) request(text string, due faults.List) *Request {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.last++
	return &Request{ID: b.last, Text: text, Faults: due, broker: b, done: make(chan struct{})}
}

func (b *Broker) enqueue(r *Request) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.queue = append(b.queue, r)
}

// Queued lists the requests that have not started, in order.
func (b *Broker) Queued() []*Request {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.queue)
}

// Stray takes console output that belongs to no request. It opens the next reply.
func (b *Broker) Stray(text string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.ownerless = append(b.ownerless, split(text)...)
}

func (b *Broker) note(lines, id int) {
	b.notes = append(b.notes, fmt.Sprintf("NOTE: dropped %d late output line(s) from request #%d", lines, id))
}

// withLeaks surrounds a reply with whatever earlier requests left behind.
func (b *Broker) withLeaks(lines []string) []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	lines = slices.Concat(b.ownerless, lines, b.notes)
	b.ownerless, b.notes = nil, nil
	return lines
}

func (r *Request) locked(f func()) {
	r.broker.mu.Lock()
	defer r.broker.mu.Unlock()
	f()
}

func (r *Request) dequeue() {
	r.broker.queue = slices.DeleteFunc(r.broker.queue, func(other *Request) bool { return other == r })
}

// Start takes the request off the queue; false says that it has expired.
func (r *Request) Start() (ok bool) {
	r.locked(func() { r.dequeue(); r.started = !r.abandoned; ok = r.started })
	return ok
}

// Detach says that the command goes on over later frames.
func (r *Request) Detach() { r.locked(func() { r.async = true }) }

// Abandoned reports whether nobody awaits the reply any more.
func (r *Request) Abandoned() (is bool) {
	r.locked(func() { is = r.abandoned })
	return is
}

// Print adds to the reply.
func (r *Request) Print(text string) {
	r.locked(func() {
		if r.abandoned {
			r.dropped += len(split(text))
		} else {
			r.lines = append(r.lines, split(text)...)
		}
	})
}

// Finish completes the reply.
func (r *Request) Finish() {
	r.locked(func() {
		if r.dropped > 0 {
			r.broker.note(r.dropped, r.ID)
		}
		if len(r.lines) == 0 && !r.abandoned {
			r.lines = []string{"Executed: " + r.Text}
		}
	})
	close(r.done)
}

// expire abandons the request, and gives its output so far and its fate.
func (r *Request) expire() (lines []string) {
	r.locked(func() {
		r.dequeue()
		r.abandoned = true
		fate := "it had not started and will not run."
		if r.async {
			fate = "it issues no further actions; an effect already started (a teleport, a screenshot write) settles first, and its later output is dropped."
		} else if r.started {
			fate = "it still runs on the game thread (later requests queue behind it) and its output is dropped."
		}
		lines = append(slices.Clone(r.lines), fmt.Sprintf("ERROR: code=command_timeout message=Command #%d did not complete in time; %s", r.ID, fate))
	})
	return lines
}
