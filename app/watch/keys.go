package watch

import (
	"io"
	"os"
	"strings"

	"golang.org/x/term"
)

type key int

const (
	unknown key = iota
	all
	failures
	world
	prompt
	quit
)

var keyNames = map[string]key{
	"a": all, "all": all, "f": failures, "failures": failures, "w": world, "world": world,
	"p": prompt, "prompt": prompt, "q": quit, "quit": quit, "\x04": quit,
}

// Keys reads single keys from a terminal, and lines from anything else. The end
// of the input ends only the keys.
type Keys struct {
	in       *os.File
	terminal bool
	restore  func()
	pressed  chan key
}

// ReadKeys changes a terminal's mode until Close. Ctrl-C still interrupts.
func ReadKeys(in *os.File) *Keys {
	k := &Keys{in: in, terminal: term.IsTerminal(int(in.Fd())), restore: func() {}, pressed: make(chan key, 1)}
	if k.terminal {
		k.restore = singleKeys(in)
	}
	k.next()
	return k
}

// Close gives the terminal its mode back.
func (k *Keys) Close() { k.restore() }

// next reads one key and no byte more, since a prompt may want the rest.
func (k *Keys) next() {
	go func() {
		if name, err := k.name(); err == nil || name != "" {
			k.pressed <- keyNames[strings.TrimSpace(name)]
		}
	}()
}

func (k *Keys) name() (string, error) {
	const longest = 64
	var line []byte
	for one := make([]byte, 1); ; {
		if _, err := io.ReadFull(k.in, one); err != nil {
			return string(line), err
		}
		if len(line) < longest {
			line = append(line, one[0])
		}
		if k.terminal || one[0] == '\n' {
			return string(line), nil
		}
	}
}

// Read gives a prompt on a pipe one byte at a time, so that the lines after its last are keys again.
func (k *Keys) Read(p []byte) (int, error) { return k.in.Read(p[:min(1, len(p))]) }

// lend puts the terminal in its own mode, for a prompt.
func (k *Keys) lend() (takeBack func()) {
	k.restore()
	return func() {
		if k.terminal {
			singleKeys(k.in)
		}
	}
}

func (k *Keys) help() string {
	const keys = "a all, f failures, w fresh world, p prompt, q quit"
	if k.terminal {
		return "press " + keys
	}
	return "enter " + keys
}
