package remote

import (
	"context"
	"net"

	"vtlua/host/config/spec"
	"vtlua/host/session/remote/link"
)

const (
	repinCall  link.Call[repinning, link.None] = "repin"
	bridgeCall link.Call[int, string]          = "bridge" // opened to the bridge, whose token is the answer
)

type repinning struct {
	ID   int
	Pins spec.Pins
}

func (s *staged) Repin(pins spec.Pins) error {
	_, err := ask(context.Background(), s.connection, repinCall, repinning{s.id, pins})
	return err
}

func (s *staged) Bridge(ctx context.Context) (net.Conn, string, error) {
	token, conn, err := bridgeCall.Open(ctx, s.link, s.id)
	return conn, token, s.local(err)
}

func (a *agent) handleBridge(h link.Handlers) {
	repinCall.Handle(h, func(_ context.Context, r repinning) (link.None, error) {
		return link.None{}, a.game(r.ID).Repin(r.Pins)
	})
	bridgeCall.HandleOpen(h, func(ctx context.Context, id int) (string, func(net.Conn), error) {
		conn, token, err := a.game(id).Bridge(ctx)
		_, use, err := joined(conn, err)
		return token, use, err
	})
}
