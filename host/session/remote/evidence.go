package remote

import (
	"archive/tar"
	"context"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/session/remote/link"
)

// handOver sends folders of the evidence, a tar for each, and removes them once the caller says that it has them.
func (h *home) handOver(_ context.Context, folders []string) (link.None, func(net.Conn), error) {
	return link.None{}, func(stream net.Conn) {
		for _, folder := range folders {
			archive := tar.NewWriter(stream)
			if files.Exists(folder) && archive.AddFS(os.DirFS(folder)) != nil || archive.Close() != nil {
				return
			}
		}
		if _, err := stream.Read(make([]byte, 1)); err == nil {
			for _, folder := range folders {
				_ = files.RemoveAll(folder) // `vtlua recover` collects what stays
			}
		}
	}, nil
}

// move is a folder of the agent's, and where each of its files goes here.
type move struct {
	there string
	here  func(name string) string
}

func into(dir string) func(string) string {
	return func(name string) string { return filepath.Join(dir, name) }
}

// collect moves folders from the host into the evidence. It overwrites nothing.
func collect(l *link.Link, moves ...move) error {
	var folders []string
	for _, m := range moves {
		folders = append(folders, m.there)
	}
	ctx := context.Background() // evidence is written in every outcome
	_, stream, err := collectCall.Open(ctx, l, folders)
	if err != nil {
		return err
	}
	defer stream.Close()
	for _, m := range moves {
		if err := m.unpack(stream); err != nil {
			return broken(ctx, l, fault.New(fault.Failed, "cannot bring %s into the evidence: %w", m.there, err).WithFix("remove the cause, then run `vtlua recover`"))
		}
	}
	_, _ = stream.Write([]byte{1})
	_, _ = io.Copy(io.Discard, stream) // until they are removed
	return nil
}

func (m move) unpack(from io.Reader) error {
	archive := tar.NewReader(unfinished{from})
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if header.Typeflag != tar.TypeReg {
			continue
		}
		name, err := filepath.Localize(header.Name)
		if err != nil {
			return errors.New(header.Name + " is no file name on this system")
		}
		file, err := files.Create(m.here(name), 0o666)
		if err != nil {
			return err
		}
		_, err = io.Copy(file, archive)
		if err = errors.Join(err, file.Close()); err != nil {
			_ = os.Remove(file.Name()) // half a log could pass its scan
			return err
		}
	}
}

// unfinished fails where its reader ends: tar takes an end between two files for the archive's.
type unfinished struct{ io.Reader }

func (r unfinished) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}
