package bridge

import (
	"bufio"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"time"

	"vtlua/host/sim/faults"
)

// GUID is the plugin's.
const GUID = "vtlua.bridge"

// Game is what the server needs of the game. Only Wake is called off the game thread.
type Game interface {
	Wake()
	Record(kind, text string)
	// Inject carries out a request's faults that come before its effect, or after.
	Inject(due faults.List, after bool)
	// Pinned is equal for as long as the plugins and the world stay the same.
	Pinned() any
	// Inlined reports whether Mono may inline a method of a class, or with oneOverload each of that name.
	Inlined(class, method string, oneOverload bool) bool
}

// Server serves one game.
type Server struct {
	Game    Game
	Classes *Classes
	Faults  *faults.Set
	Polling bool // frames take time, so a chain of requests shares one as on the game

	token       string
	accepted    chan *connection
	connections []*connection
	lastFrame   time.Time
	pinned      any
	stamp       int
}

type connection struct {
	references
	server  *Server
	socket  net.Conn
	lines   chan []byte // closed with the socket
	greeted bool
	spies   []*spy
	waiting func(frame time.Duration) // a request that takes frames
	hurry   bool                      // it needs them to pass
}

// Listen opens a port, and leaves its address in a BepInEx folder.
func (s *Server) Listen(root string) (port int, err error) {
	folder := filepath.Join(root, "vtlua-bridge")
	if _, err := os.Stat(folder); err != nil {
		return 0, errors.New(folder + " is missing")
	}
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	s.token, s.accepted, port = rand.Text(), make(chan *connection, 16), listener.Addr().(*net.TCPAddr).Port
	go func() {
		for socket, err := listener.Accept(); err == nil; socket, err = listener.Accept() {
			c := &connection{references: references{classes: s.Classes}, server: s, socket: socket, lines: make(chan []byte, 16)}
			c.release()
			s.accepted <- c
			go c.receive()
		}
	}()
	return port, os.WriteFile(filepath.Join(folder, fmt.Sprint(os.Getpid(), ".json")), fmt.Appendf(nil, `{"port":%d,"token":%q}`, port, s.token), 0o644)
}

func (c *connection) receive() {
	scanner := bufio.NewScanner(c.socket)
	for scanner.Buffer(nil, 16<<20); scanner.Scan(); c.server.Game.Wake() {
		c.lines <- slices.Clone(scanner.Bytes())
	}
	close(c.lines)
	c.server.Game.Wake()
}

// Frame runs the requests of one frame, and reports whether the next one has work already.
func (s *Server) Frame() (busy bool) {
	length := time.Since(s.lastFrame)
	s.lastFrame = time.Now()
	for len(s.accepted) > 0 {
		s.connections = append(s.connections, <-s.accepted)
	}
	s.connections = slices.DeleteFunc(s.connections, func(c *connection) bool {
		if c.waiting != nil {
			c.waiting(length)
		}
		open := c.serve()
		if busy = busy || len(c.lines) > 0 || c.waiting != nil && c.hurry; !open {
			c.releaseAll()
			c.socket.Close()
		}
		return !open
	})
	return busy
}

func (c *connection) serve() (open bool) {
	const linger, budget = 2 * time.Millisecond, 6 * time.Millisecond
	for wait := time.Duration(0); ; wait = linger {
		var line []byte
		select {
		case line, open = <-c.lines:
		default:
			select {
			case line, open = <-c.lines:
			case <-time.After(wait):
				return true
			}
		}
		var r request
		if !open || json.Unmarshal(line, &r) != nil || !c.handle(r) {
			return false
		}
		if !c.server.Polling || c.waiting != nil || time.Since(c.server.lastFrame) > budget {
			return true
		}
	}
}

func (s *Server) currentStamp() int {
	if now := s.Game.Pinned(); now != s.pinned {
		s.pinned = now
		s.stamp++
	}
	return s.stamp
}

// handle starts a request, and returns false to hang up.
func (c *connection) handle(r request) bool {
	s := c.server
	c.waiting = nil
	if !c.greeted {
		if c.greeted = r.Token == s.token; c.greeted {
			c.answer(r, nil, fields{"protocol": 1, "stamp": s.currentStamp(), "watching": true}, nil)
		}
		return c.greeted
	}
	moved := func() bool { return r.Op != "release" && r.Stamp != s.currentStamp() }
	var due faults.List
	if !moved() {
		text := "clr_" + r.Op + " " + r.Name
		s.Game.Record("command", text)
		due = s.Faults.Command(text)
		for _, f := range due {
			s.Game.Record("fault", f.Name)
		}
		s.Game.Inject(due, false)
	}
	if f, lost := due.Find("lost-reply"); lost && !f.After {
		return false
	} else if moved() {
		c.answer(r, due, fields{"moved": s.stamp}, nil)
	} else if c.waiting = c.wait(r, due); c.waiting != nil {
		c.waiting(0)
	} else {
		reply, err := c.run(r)
		c.answer(r, due, reply, err)
	}
	return true
}

// wait is nil unless the request takes frames.
func (c *connection) wait(r request, due faults.List) func(time.Duration) {
	c.hurry = r.Op == "frames"
	if c.hurry {
		var times []float64
		return func(frame time.Duration) {
			if times = append(times, frame.Seconds()); len(times) == r.Count+2 {
				c.answer(r, due, fields{"values": times[2:]}, nil)
			}
		}
	}
	if r.Op != "calls" || r.Spy < 0 || r.Spy >= len(c.spies) {
		return nil
	}
	deadline := time.Now().Add(time.Duration(r.Wait) * time.Millisecond)
	time.AfterFunc(time.Until(deadline), c.server.Game.Wake)
	return func(time.Duration) {
		if page := c.spies[r.Spy].page(r.From, !time.Now().Before(deadline)); page != nil {
			c.answer(r, due, page, nil)
		}
	}
}

// answer sends a reply, as the request's faults spoil it.
func (c *connection) answer(r request, due faults.List, reply fields, err error) {
	c.waiting = nil
	c.server.Game.Inject(due, true)
	if err != nil {
		reply = fields{"error": describe(err)}
	}
	reply["id"] = r.ID
	line, _ := json.Marshal(reply) // encode leaves only what JSON can hold
	if f, ok := due.Find("late-reply"); ok {
		time.Sleep(f.Duration(time.Second))
	}
	if _, ok := due.Find("garbled-reply"); ok {
		line = append([]byte("\ufffd"), line[len(line)/2:]...)
	}
	if f, lost := due.Find("lost-reply"); !lost {
		_, _ = c.socket.Write(append(line, '\n')) // the reader notices a closed connection
	} else if f.Value != "silent" {
		c.socket.Close()
	}
}
