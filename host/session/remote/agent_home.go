package remote

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/machine"
	"vtlua/host/machine/process"
)

// unusedFor is how long a received file stays after its last use.
const unusedFor = 30 * 24 * time.Hour

// home is the agents' folder in the data folder:
//
//	files/<sha256>    what callers have sent
//	evidence/<run>/   what a caller has yet to collect
//	work/<id>/        one agent's inputs and screenshots, and beside it <id>.json, its presence
type home struct {
	dir, work string
	presence
}

// presence tells an agent's successors of it.
type presence struct {
	Run, Host string
	Process   process.Identity
	Ending    bool
}

func (h *home) evidence() string        { return filepath.Join(h.dir, "evidence") }
func (h *home) file(hash string) string { return filepath.Join(h.dir, "files", hash) }

func (h *home) enter(run, host string) error {
	data, err := machine.Home()
	if err != nil {
		return err
	}
	h.dir, h.presence = filepath.Join(data, "remote"), presence{Run: run, Host: host, Process: process.Self()}
	h.work = filepath.Join(h.dir, "work", strings.ToLower(rand.Text()[:8]))
	if err = os.MkdirAll(h.dir, 0o700); err == nil { // a config may hold a password
		err = h.announce(h.presence)
	}
	if err == nil {
		err = os.Mkdir(h.work, 0o700)
	}
	if err != nil {
		return fault.New(fault.Refused, "cannot write to vtlua's data folder: %w", err).WithFix("free some disk space there, or set VTLUA_HOME")
	}
	h.others()
	return nil
}

func (h *home) announce(p presence) error {
	return files.Replace(h.work+".json", h.work+".new", func(to io.Writer) error { return json.NewEncoder(to).Encode(p) })
}

func (h *home) announceEnd() {
	if h.work != "" {
		_ = h.announce(presence{h.Run, h.Host, h.Process, true}) // else a successor meets the lock, and says so
	}
}

// leave only saves disk space, so it has no errors.
func (h *home) leave() {
	if h.work == "" {
		return
	}
	_ = os.Remove(filepath.Join(h.evidence(), h.Run)) // only if empty
	received, _ := os.ReadDir(h.file(""))
	for _, entry := range received {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > unusedFor {
			_ = os.Remove(h.file(entry.Name()))
		}
	}
	removeWork(h.work)
}

func removeWork(work string) {
	if files.RemoveAll(work) == nil {
		_ = os.Remove(work + ".json")
	}
}

// others lists the other agents that run, and removes the work of those that were killed.
func (h *home) others() (running []presence) {
	dir := filepath.Dir(h.work)
	entries, _ := os.ReadDir(dir) // this agent has just written there
	for _, entry := range entries {
		work, isPresence := strings.CutSuffix(filepath.Join(dir, entry.Name()), ".json")
		if !isPresence || work == h.work {
			continue
		}
		var p presence
		switch text, err := os.ReadFile(work + ".json"); {
		case err != nil:
		case json.Unmarshal(text, &p) == nil && p.Process.Running():
			running = append(running, p)
		default:
			removeWork(work)
		}
	}
	return running
}

// awaitOthers waits for agents that have lost their link, and are stopping their games.
func (h *home) awaitOthers(ctx context.Context) error {
	for _, p := range h.others() {
		if p.Run == h.Run && p.Host != h.Host {
			return fault.New(fault.Refused, "this run has a game on that machine already, as %s", p.Host).
				WithFix("list the machine as one host in environments.json; Steam runs one client on it")
		}
	}
	for slices.ContainsFunc(h.others(), func(p presence) bool { return p.Ending || p.Run == h.Run }) {
		select {
		case <-ctx.Done():
			return fault.Ended(ctx)
		case <-time.After(20 * time.Millisecond):
		}
	}
	return nil
}

// uncollected lists the runs that have ended with evidence here.
func (h *home) uncollected() (runs []string) {
	running := h.others()
	entries, _ := os.ReadDir(h.evidence()) // without the folder there are none
	for _, entry := range entries {
		if !slices.ContainsFunc(running, func(p presence) bool { return p.Run == entry.Name() }) && os.Remove(filepath.Join(h.evidence(), entry.Name())) != nil {
			runs = append(runs, entry.Name())
		}
	}
	return runs
}
