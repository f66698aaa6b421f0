package logs

import (
	"io/fs"
	"os"
	"strings"
)

// Piece is the next bytes of a followed log, for a copy of it on another computer.
type Piece struct {
	Suffix string // that the file in use has after the followed name, such as ".1"
	Anew   bool   // the file was rewritten, and these are its first bytes
	Text   []byte
	More   bool // the file held more already
}

// FollowNew is for a file that did not exist before the launch, all of which is this boot's. Nobody can wait on it.
func FollowNew(path string) *Follower {
	stopped := make(chan struct{})
	close(stopped)
	return &Follower{followed: path, files: []*file{{path: path}}, epoch: 1, changed: make(chan struct{}), stop: func() {}, stopped: stopped}
}

// Mirror reads this boot's part of a log piece by piece, an unfinished line too.
type Mirror struct {
	*Follower
	epoch  int
	offset int64
}

// NewMirror begins at the start of this boot.
func NewMirror(f *Follower) *Mirror { return &Mirror{Follower: f} }

// Next returns what is new, if anything, and a channel that closes at the next line.
func (m *Mirror) Next() (Piece, <-chan struct{}) {
	const most = 256 << 10
	v := m.look()
	piece := Piece{Suffix: v.path[len(m.followed):], Anew: v.start.epoch != m.epoch}
	if piece.Anew {
		m.offset = v.start.Offset
	}
	opened, err := openShared(v.path)
	if err != nil {
		return Piece{}, v.changed
	}
	defer opened.Close()
	if info, err := opened.Stat(); err == nil && info.Size() > m.offset {
		piece.Text = make([]byte, min(info.Size()-m.offset, most))
		n, _ := opened.ReadAt(piece.Text, m.offset) // the next call reads what this one could not
		piece.Text, m.offset, m.epoch = piece.Text[:n], m.offset+int64(n), v.start.epoch
		piece.More = n == most
	}
	return piece, v.changed
}

// AddTo writes the piece into the copy at path, which a Follower can follow in its turn.
func (p Piece) AddTo(path string) error {
	flags := os.O_WRONLY | os.O_CREATE | os.O_APPEND
	if p.Anew {
		flags = os.O_WRONLY | os.O_CREATE | os.O_TRUNC
	}
	if strings.Trim(p.Suffix, ".0123456789") != "" {
		return fs.ErrInvalid
	}
	file, err := os.OpenFile(path+p.Suffix, flags, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.Write(p.Text)
	return err
}
