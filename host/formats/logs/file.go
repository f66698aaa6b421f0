package logs

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
)

// Position is a place between two lines of a followed log. The zero Position
// is the start of this boot's text, and so is any position from before the file
// was rewritten.
type Position struct {
	Offset int64
	Line   int // how many lines lie before it
	Echo   int // the id of the last command echoed before it, or 0

	epoch int
}

// In finds p in a copy of its log that has the same lines, though redaction may
// have changed their lengths. What cannot be read, Scan reports.
func (p Position) In(path string) Position {
	found := Position{Line: p.Line, Echo: p.Echo}
	if p.Line == 0 {
		return found
	}
	if opened, err := openShared(path); err == nil {
		defer opened.Close()
		_ = eachLine(opened, Position{}, 1<<62, func(_ []byte, next Position) bool {
			found.Offset = next.Offset
			return next.Line < p.Line
		})
	}
	return found
}

// Line is one whole line, without its line end.
type Line struct {
	Text string
	Next Position // just after it; Next.Line is its number
}

// endBytes of a file's start and end are compared to notice a rewrite that
// left it no shorter.
const endBytes = 4 << 10

// file is what a Follower knows of one log file. It holds no descriptor.
type file struct {
	path       string
	start, end Position // this boot's whole lines
	info       fs.FileInfo
	bothEnds   []byte
	removed    bool // since info was taken
	stale      bool // it holds only what was there before the launch
}

// refresh moves end to the last whole line. A file that was removed keeps its
// positions until another takes its place.
func (f *file) refresh() (rewritten bool, err error) {
	opened, err := openShared(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		f.removed = f.info != nil
		return false, nil
	} else if err != nil {
		return false, err
	}
	defer opened.Close()
	info, err := opened.Stat()
	if err != nil {
		return false, err
	}
	// Taken first, so that a rewrite during this call shows in this one or the next.
	now := bothEnds(opened, info.Size())
	if f.info != nil {
		sameSize := info.Size() == f.info.Size()
		// Only an old log's time says anything: Windows updates an open file's late.
		rewritten = f.removed || !os.SameFile(info, f.info) || info.Size() < f.info.Size() ||
			!bytes.Equal(f.bothEnds, bothEnds(opened, f.info.Size())) ||
			f.stale && sameSize && !info.ModTime().Equal(f.info.ModTime())
		if sameSize && !rewritten {
			return false, nil
		}
	}
	if rewritten {
		f.start, f.end = Position{}, Position{}
	}
	f.info, f.bothEnds, f.removed, f.stale = info, now, false, false
	err = eachLine(opened, f.end, info.Size(), func(_ []byte, next Position) bool {
		f.end = next
		return true
	})
	if err != nil {
		f.info = nil // read on from end next time
	}
	return rewritten, err
}

func bothEnds(from io.ReaderAt, size int64) []byte {
	n := min(size, endBytes)
	both := make([]byte, 2*n)
	head, _ := from.ReadAt(both[:n], 0)
	tail, _ := from.ReadAt(both[head:][:n], size-n)
	return both[:head+tail]
}

// eachLine visits the whole lines from a position up to an offset, until visit
// returns false.
func eachLine(from io.ReaderAt, at Position, end int64, visit func(text []byte, next Position) bool) error {
	size := max(0, end-at.Offset)
	reader := bufio.NewReaderSize(io.NewSectionReader(from, at.Offset, size), int(min(size+1, 64<<10)))
	var text []byte
	for {
		part, err := reader.ReadSlice('\n')
		at.Offset += int64(len(part))
		text = append(text, part[:min(len(part), maxLineBytes-len(text))]...)
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			continue
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
		line, _ := cutLine(text)
		if at.Line++; at.Line == 1 {
			line = bytes.TrimPrefix(line, []byte(utf8BOM))
		}
		if id, _, ok := parseEcho(line); ok {
			at.Echo = max(at.Echo, id)
		}
		if !visit(line, at) {
			return nil
		}
		text = text[:0]
	}
}
