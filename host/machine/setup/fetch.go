package setup

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"vtlua/host/base/archive"
	"vtlua/host/base/fault"
)

const (
	defaultStall = 30 * time.Second
	maxRedirects = 10
)

func isURL(source string) bool { return strings.Contains(source, "://") }

// shown is a source as errors and the record name it. A URL's user and query
// may hold a token.
func shown(source string) string {
	if !isURL(source) {
		absolute, _ := filepath.Abs(source)
		return cmp.Or(absolute, source)
	}
	u, err := url.Parse(source)
	if err != nil {
		return "the URL"
	}
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}

func (s Store) fetch(ctx context.Context, source string) ([]byte, error) {
	if isURL(source) {
		return s.download(ctx, source)
	}
	info, err := os.Stat(source)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return nil, fault.New(fault.Invalid, "there is no such file")
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fault.New(fault.Invalid, "this is no file; the zip is needed as it was downloaded, not unpacked")
	}
	file, err := os.Open(source)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readAll(file, info.Size(), func(int64) {})
}

func (s Store) download(parent context.Context, source string) ([]byte, error) {
	ctx, cancel := context.WithCancelCause(parent)
	defer cancel(nil)
	stall := cmp.Or(s.Stall, defaultStall)
	watchdog := time.AfterFunc(stall, func() {
		cancel(fault.New(fault.Timeout, "the download stalled for %v", stall).WithFix("try again, or download the file yourself and give its path"))
	})
	defer watchdog.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, source, nil)
	if err != nil || request.URL.Scheme != "http" && request.URL.Scheme != "https" {
		return nil, fault.New(fault.Invalid, "this is neither a file's path nor an http or https URL")
	}
	request.Header.Set("User-Agent", "vtlua")
	request.Close = true
	response, err := (&http.Client{CheckRedirect: checkRedirect}).Do(request)
	if err != nil {
		// The outer error repeats the whole URL.
		return nil, cmp.Or[error](fault.Ended(ctx), fault.New(fault.Failed, "cannot download it: %w", errors.Unwrap(err)))
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fault.New(fault.Failed, "the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	raw, err := readAll(response.Body, response.ContentLength, func(done int64) {
		watchdog.Reset(stall)
		if s.Progress != nil {
			s.Progress(done, response.ContentLength)
		}
	})
	if err != nil {
		return nil, cmp.Or(fault.Ended(ctx), err)
	}
	return raw, nil
}

// checkRedirect keeps https, the only thing that vouches for a download.
func checkRedirect(next *http.Request, via []*http.Request) error {
	switch {
	case via[len(via)-1].URL.Scheme == "https" && next.URL.Scheme != "https":
		return errors.New("the server redirects from https to http")
	case len(via) > maxRedirects:
		return errors.New("the server redirects without end")
	}
	return nil
}

// readAll takes a size of -1 as unknown.
func readAll(from io.Reader, size int64, progress func(done int64)) ([]byte, error) {
	var raw []byte
	for block := make([]byte, 64<<10); max(size, int64(len(raw))) <= archive.MaxBytes; {
		n, err := from.Read(block)
		raw = append(raw, block[:n]...)
		progress(int64(len(raw)))
		if errors.Is(err, io.EOF) && len(raw) <= archive.MaxBytes {
			return raw, nil
		} else if err != nil && !errors.Is(err, io.EOF) {
			return nil, fault.New(fault.Failed, "it broke off after %d bytes: %w", len(raw), err)
		}
	}
	return nil, fault.New(fault.Invalid, "this is larger than %d MiB, so it is not the archive", archive.MaxBytes>>20)
}
