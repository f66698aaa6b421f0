package sim

import (
	"net"

	"vtlua/host/session/remote/link"
	"vtlua/host/sim/home"
)

// network carries the joins between this machine's games and those of a simulated machine behind ssh.
type network struct{ home home.Home }

func (n network) Dial(name string) (net.Conn, error) { return n.home.DialHere(name) }

func (n network) Forward(elsewhere func(name string) (net.Conn, error)) (stop func(), _ error) {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	go func() {
		for {
			game, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer game.Close()
				if other, err := elsewhere(home.Wanted(game)); err == nil {
					_, _ = game.Write([]byte{1})
					link.Join(game, other)
				}
			}()
		}
	}()
	return func() {
		n.home.Withdraw(home.Gateway)
		listener.Close()
	}, n.home.Publish(home.Gateway, listener.Addr().String())
}
