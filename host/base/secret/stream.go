package secret

import (
	"bytes"
	"io"
)

// Writer returns a writer that masks secrets on their way to w, also one that
// is split across writes. Close writes what was held back and leaves w open.
// The writer is for one goroutine.
func (s *Set) Writer(w io.Writer) io.WriteCloser { return &writer{set: s, to: w} }

type writer struct {
	set  *Set
	to   io.Writer
	held []byte
}

func (w *writer) Write(p []byte) (int, error) {
	if w.set.Empty() {
		return w.to.Write(p)
	}
	w.held = append(w.held, p...)
	if err := w.flush(false); err != nil {
		return 0, err
	}
	return len(p), nil
}

func (w *writer) Close() error { return w.flush(true) }

func (w *writer) flush(final bool) (err error) {
	masked, used := mask(w.set.current(), w.held, final)
	if len(masked) > 0 {
		_, err = w.to.Write(masked)
	}
	w.held = append(w.held[:0], w.held[used:]...)
	return err
}

// mask replaces the forms in data, and says how much of data it used. Unless
// data is final it stops where a secret may have begun.
func mask(forms []form, data []byte, final bool) (masked []byte, used int) {
	find := func(f form, from int) int {
		if i := bytes.Index(data[from:], []byte(f.text)); i >= 0 {
			return from + i
		}
		return len(data)
	}
	next := make([]int, len(forms))
	for i, f := range forms {
		next[i] = find(f, 0)
	}
	limit := len(data)
	if !final {
		limit = unfinished(forms, data)
	}
	for {
		first := -1
		for i, at := range next {
			if at < limit && (first < 0 || at < next[first]) {
				first = i
			}
		}
		if first < 0 {
			if used == 0 {
				return data[:limit], limit
			}
			limit = max(limit, used)
			return append(masked, data[used:limit]...), limit
		}
		masked = append(append(masked, data[used:next[first]]...), forms[first].mask...)
		used = next[first] + len(forms[first].text)
		for i, f := range forms {
			if next[i] < used {
				next[i] = find(f, used)
			}
		}
		if limit < used && !final {
			limit = used + unfinished(forms, data[used:])
		}
	}
}

// unfinished is where the longest end of data that begins a form starts.
func unfinished(forms []form, data []byte) int {
	for at := max(0, len(data)-len(forms[0].text)+1); at < len(data); at++ {
		for _, f := range forms {
			if n := len(data) - at; n < len(f.text) && f.text[:n] == string(data[at:]) {
				return at
			}
		}
	}
	return len(data)
}
