package evidence

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/base/secret"
)

// File is an evidence file that is being written. It is unbuffered, redacts,
// and is safe for concurrent use.
type File struct {
	Path string

	folder *Folder
	mu     sync.Mutex
	file   *os.File // nil once closed
	masked io.WriteCloser
}

// Create starts a new file.
func (f *Folder) Create(name string) (*File, error) { return f.createAt(f.Reserve(name)) }

func (f *Folder) createAt(path string) (*File, error) {
	file, err := createNew(path)
	if err != nil {
		return nil, f.failed(err)
	}
	created := &File{Path: path, folder: f, file: file, masked: f.secrets.Writer(file)}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.open[created] = struct{}{}
	return created, nil
}

func (f *File) Write(p []byte) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if _, err := io.WriteString(f.masked, secret.Anonymous(string(p))); err != nil {
		return 0, f.folder.failed(err)
	}
	return len(p), nil
}

// writeRedacted writes what is free of secrets already, and would be damaged by
// a mask in the wrong place.
func (f *File) writeRedacted(p []byte) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.file == nil {
		return f.folder.failed(&fs.PathError{Op: "write", Path: f.Path, Err: fs.ErrClosed})
	}
	_, err := f.file.Write(p)
	return f.folder.failed(err)
}

// Close may be called more than once.
func (f *File) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.file == nil {
		return nil
	}
	err := errors.Join(f.masked.Close(), f.file.Close())
	f.file = nil
	f.folder.mu.Lock()
	delete(f.folder.open, f)
	f.folder.mu.Unlock()
	return f.folder.failed(err)
}

func (f *Folder) closeFiles() {
	f.mu.Lock()
	open := slices.Collect(maps.Keys(f.open))
	f.mu.Unlock()
	for _, file := range open {
		_ = file.Close() // remembered
	}
}

// WriteJSON writes value as a new, indented file, and returns its path.
func (f *Folder) WriteJSON(name string, value any) (string, error) {
	text, err := encode(value, "  ")
	if err != nil {
		return "", f.failed(fault.At(name, err))
	}
	path := f.Reserve(name)
	return path, f.replace(path, f.secrets.RedactJSON(text))
}

func encode(value any, indent string) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(value)
	return text.Bytes(), err
}

// Keep copies source into a new file and returns that file's path. For a source
// that was never written it leaves `<name>.absent`, and nothing at the path.
func (f *Folder) Keep(name, source string) (string, error) {
	path := f.Reserve(name)
	from, err := os.Open(source)
	if errors.Is(err, fs.ErrNotExist) {
		return path, f.copyTo(path+".absent", bytes.NewBufferString(source+" was never written\n"))
	}
	if err != nil {
		return path, f.failed(err)
	}
	defer from.Close()
	return path, f.copyTo(path, from)
}

func (f *Folder) copyTo(path string, from io.Reader) error {
	to, err := f.createAt(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(to.masked, from)
	return errors.Join(f.failed(err), to.Close())
}

// Render writes or replaces a file of the verdict, whole or not at all. content
// comes from a Result, which is redacted already.
func (f *Folder) Render(name string, content []byte) error {
	err := f.replace(f.abs(name), content)
	if err != nil {
		_ = os.Remove(f.abs(name)) // it may show a pass, which this failure has undone
	}
	return err
}

func (f *Folder) replace(path string, content []byte) error {
	err := files.Replace(path, f.Reserve(".partial"), func(to io.Writer) error {
		_, err := to.Write(content)
		return err
	})
	return f.failed(fault.At(f.relative(path), err))
}
