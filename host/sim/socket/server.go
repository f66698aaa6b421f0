// Package socket is the simulated ValheimCLI's command server: its line
// protocol, its queue and, on request, the real plugin's polling.
package socket

import (
	"fmt"
	"net"
	"sync"
	"time"

	"vtlua/host/sim/faults"
)

// The real plugin's polling intervals.
const (
	acceptPoll     = 100 * time.Millisecond
	idlePoll       = 50 * time.Millisecond
	completionPoll = 20 * time.Millisecond
)

// Game is what the server needs of the game. No call waits for the game thread.
type Game interface {
	Wake()
	State() string
	Status() string
	Commands() []string // as "name|description|cheat"
	LogCLI(level, text string)
	Record(kind, text string)
}

// Server serves one game.
type Server struct {
	Broker
	Game    Game
	Faults  *faults.Set
	Polling bool
	Overdue chan struct{} // once it is closed, every command times out at once

	subscribers sync.Map // of *connection
}

// Listen binds the port, logs the ready line or the failure, and serves until the process ends.
func (s *Server) Listen(port int) {
	listener, err := net.Listen("tcp4", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		s.Game.LogCLI("Error", "Server error: "+err.Error())
		return
	}
	s.Game.LogCLI("Info", "Command server listening on "+listener.Addr().String())
	go s.accept(listener)
}

func (s *Server) accept(listener net.Listener) {
	round := time.Now()
	for number := 1; ; number++ {
		waiting := time.Now()
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		if s.Polling {
			// Connections that were pending together are taken in one round.
			if time.Since(waiting) > time.Millisecond {
				time.Sleep(acceptPoll - time.Since(round)%acceptPoll)
				round = time.Now()
			}
			_ = conn.(*net.TCPConn).SetNoDelay(false)
		}
		go newConnection(s, conn, number).serve()
	}
}

// Push tells the subscribers of a new state, without regard for a reply under way.
func (s *Server) Push(state string) {
	s.subscribers.Range(func(c, _ any) bool {
		c.(*connection).send("STATE_CHANGED:" + state)
		return true
	})
}
