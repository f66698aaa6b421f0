package computer

import (
	"context"
	"net"
	"strconv"

	"vtlua/host/base/files"
	"vtlua/host/game/wire"
)

func (s *staged) Console(ctx context.Context) (net.Conn, error) {
	return wire.Connect(ctx, net.JoinHostPort(s.Host, strconv.Itoa(s.Port)))
}

func (s *staged) Holds(path string) (bool, error) { return files.Inside(path, s.facts.Loader), nil }

func (s *staged) IsStanding(path string) bool {
	return s.facts.Standing != "" && files.Same(path, s.facts.Standing)
}

func (*started) Output(path string) (string, func(context.Context) error) {
	return path, func(context.Context) error { return nil }
}
