package link

import (
	"context"
	"encoding/json"
	"net"
	"sync"

	"vtlua/host/base/fault"
)

// Call names something that one end asks of the other, with its types.
type Call[In, Out any] string

// None is the input or output of a call that has none.
type None struct{}

type request struct {
	Name  string
	In    json.RawMessage
	Ended Errors // why the caller's context has ended already
}

type reply[Out any] struct {
	Out    Out
	Errors Errors
}

func (s *stream) send(value any) error { return json.NewEncoder(s).Encode(value) }

func (s *stream) receive(value any) error {
	line, err := s.reader.ReadBytes('\n')
	if err != nil {
		return err
	}
	return json.Unmarshal(line, value)
}

// Do makes the call. The end of ctx is passed on, and the answer still awaited:
// it says what has been done by then.
func (c Call[In, Out]) Do(ctx context.Context, l *Link, in In) (out Out, err error) {
	s, err := c.begin(ctx, l, in)
	if err != nil {
		return out, err
	}
	defer s.Close()
	defer context.AfterFunc(ctx, func() { _ = s.send(Pack(fault.Ended(ctx))) })()
	return c.await(l, s)
}

// Open makes a call whose answer is followed by a connection, for the caller to close.
func (c Call[In, Out]) Open(ctx context.Context, l *Link, in In) (out Out, _ net.Conn, err error) {
	s, err := c.begin(ctx, l, in)
	if err != nil {
		return out, nil, err
	}
	if out, err = c.await(l, s); err != nil {
		s.Close()
		return out, nil, err
	}
	return out, s, nil
}

func (c Call[In, Out]) begin(ctx context.Context, l *Link, in In) (*stream, error) {
	text, err := json.Marshal(in)
	if err != nil {
		return nil, fault.From(err)
	}
	opened, err := l.session.OpenStream()
	if err != nil {
		return nil, l.lose()
	}
	s := newStream(opened)
	if s.send(request{string(c), text, Pack(fault.Ended(ctx))}) != nil {
		return nil, l.lose()
	}
	return s, nil
}

func (Call[In, Out]) await(l *Link, s *stream) (Out, error) {
	var r reply[Out]
	var text json.RawMessage
	if s.receive(&text) != nil {
		return r.Out, l.lose()
	} else if err := json.Unmarshal(text, &r); err != nil {
		return r.Out, fault.From(err)
	}
	return r.Out, r.Errors.Err()
}

// lose ends a link on which a call went unanswered, since nobody knows any more what the other end holds.
func (l *Link) lose() error {
	l.Close()
	return ErrLost
}

// Handlers answer calls, by their names.
type Handlers map[string]func(context.Context, *stream, json.RawMessage)

// Handle has answer answer c. Its context ends with the caller's, but not with
// the link: a game that is being stopped still gets its time to save.
func (c Call[In, Out]) Handle(h Handlers, answer func(context.Context, In) (Out, error)) {
	h[string(c)] = func(ctx context.Context, s *stream, text json.RawMessage) {
		ctx, cancel := context.WithCancelCause(ctx)
		defer cancel(nil)
		go func() {
			var why Errors
			if s.receive(&why) == nil {
				cancel(why.Err())
			}
		}()
		var in In
		var out Out
		err := json.Unmarshal(text, &in)
		if err == nil {
			out, err = answer(ctx, in)
		}
		_ = s.send(reply[Out]{out, Pack(err)}) // Serve notices a lost link
	}
}

// HandleOpen is Handle for Open. Unless answer fails, use gets the connection.
func (c Call[In, Out]) HandleOpen(h Handlers, answer func(context.Context, In) (out Out, use func(net.Conn), _ error)) {
	h[string(c)] = func(ctx context.Context, s *stream, text json.RawMessage) {
		var in In
		if json.Unmarshal(text, &in) != nil {
			return
		}
		out, use, err := answer(ctx, in)
		if _ = s.send(reply[Out]{out, Pack(err)}); err == nil {
			use(s) // which meets any error again
		}
	}
}

// Serve answers calls side by side until the link has ended and each has returned.
func (l *Link) Serve(ctx context.Context, h Handlers) {
	var running sync.WaitGroup
	defer running.Wait()
	for {
		accepted, err := l.session.AcceptStream()
		if err != nil {
			return
		}
		running.Go(func() {
			s := newStream(accepted)
			defer s.Close()
			var r request
			if s.receive(&r) != nil || h[r.Name] == nil {
				return
			}
			ctx, cancel := context.WithCancelCause(ctx)
			defer cancel(nil)
			if r.Ended != nil {
				cancel(r.Ended.Err())
			}
			h[r.Name](ctx, s, r.In)
		})
	}
}
