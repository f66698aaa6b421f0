package sim

import (
	"vtlua/host/base/files"
	"vtlua/host/machine"
	"vtlua/host/sim/home"
)

// spares are the further machines on the network of a simulated one.
type spares struct {
	first home.Home
	open  func(home.Home) (*machine.Machine, error)
}

func (s spares) Get(n int) (*machine.Machine, error) { return s.open(s.first.Spare(n)) }

func (s spares) Made() (n int) {
	for files.IsDir(string(s.first.Spare(n + 1))) {
		n++
	}
	return n
}
