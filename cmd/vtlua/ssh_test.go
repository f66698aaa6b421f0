package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"

	"vtlua/internal/sshd"
)

// Scripts that need another machine have these commands too:
//
//	host NAME [VAR=VALUE...]  start an sshd, whose logins have these variables and a simulated machine of their own.
//	                          $NAME is its folder, with its keys and its .home; $NAME_SSH is its "ssh" in environments.json
//	listed [FIELDS]           write an environments.json with the host laptop, which gets these further fields
//	playerthere               move the player, which is laid out, to the host laptop
//	expand FILE               replace the variables in the file
//	released NAME             require that its user's files are as before, and that nothing of a run is left there
//	logins NAME N             require that many connections to it so far
//	sent NAME under|over N    compare the bytes that were sent to it since the last such command
//	noise FILE N              write N bytes that are like no others
func init() {
	var remoteHosts sync.Map // by their folders
	hostOf := func(ts *testscript.TestScript, name string) *remoteHost {
		h, _ := remoteHosts.Load(ts.Getenv(name))
		return h.(*remoteHost)
	}
	scriptCommands["host"] = func(ts *testscript.TestScript, _ bool, args []string) {
		sshd.Need(testOf(ts))
		h, err := sandboxOf(ts).addHost(args[0], args[1:]...)
		ts.Check(err)
		ts.Defer(h.Close)
		remoteHosts.Store(h.Dir, h)
		ts.Setenv(args[0], h.Dir)
		ts.Setenv(args[0]+"_SSH", filepath.Join(h.Dir, "ssh"))
	}
	scriptCommands["expand"] = func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(os.Expand(ts.ReadFile(args[0]), ts.Getenv)), 0o777))
	}
	scriptCommands["listed"] = func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(os.WriteFile(ts.MkAbs("environments.json"), fmt.Appendf(nil, `{"hosts": {"laptop": %s}, "environments": [
			{"name": "pc", "roles": ["client"]}, {"name": "pc-server", "roles": ["server"]},
			{"name": "laptop", "roles": ["client"], "host": "laptop"}, {"name": "laptop-server", "roles": ["server"], "host": "laptop"}]}`,
			hostOf(ts, "laptop").Host(strings.Join(append([]string{""}, args...), ", "))), 0o666))
	}
	scriptCommands["playerthere"] = func(ts *testscript.TestScript, _ bool, _ []string) {
		listed := strings.NewReplacer(`{"environments"`, `{"hosts": {"laptop": `+hostOf(ts, "laptop").Host("")+`}, "environments"`, `"roles"`, `"host": "laptop", "roles"`)
		ts.Check(os.WriteFile(ts.MkAbs("environments.json"), []byte(listed.Replace(ts.ReadFile("environments.json"))), 0o666))
	}
	scriptCommands["released"] = func(ts *testscript.TestScript, _ bool, args []string) { ts.Check(hostOf(ts, args[0]).released()) }
	scriptCommands["logins"] = func(ts *testscript.TestScript, _ bool, args []string) {
		if n := fmt.Sprint(hostOf(ts, args[0]).Logins.Load()); n != args[1] {
			ts.Fatalf("there were %s logins", n)
		}
	}
	scriptCommands["sent"] = func(ts *testscript.TestScript, _ bool, args []string) {
		limit, _ := strconv.ParseInt(args[2], 10, 64)
		if n := hostOf(ts, args[0]).Sent.Swap(0); n < limit != (args[1] == "under") {
			ts.Fatalf("%d bytes were sent", n)
		}
	}
	scriptCommands["noise"] = func(ts *testscript.TestScript, _ bool, args []string) {
		size, _ := strconv.Atoi(args[1])
		content := make([]byte, size)
		_, _ = rand.Read(content) // it never fails
		ts.Check(os.WriteFile(ts.MkAbs(args[0]), content, 0o666))
	}
}

// remoteHost is a sandbox behind an sshd.
type remoteHost struct {
	*sshd.Server
	box *sandbox
}

// addHost makes a host whose games write to the sandbox's record.
func (s *sandbox) addHost(name string, env ...string) (*remoteHost, error) {
	server, err := sshd.Start(filepath.Join(s.Dir, "."+name))
	if err != nil {
		return nil, err
	}
	h := &remoteHost{server, sandboxIn(server.Dir, s.cleanup)}
	h.Set(func() {
		h.Env = slices.Concat(h.box.Env, []string{"PATH=" + filepath.Dir(binary()) + ":/usr/bin:/bin", "VTLUA_SIM_RECORD=" + filepath.Join(s.Dir, "record")}, env)
	})
	return h, h.box.remember()
}

// released allows only the files that the host has received to stay.
func (h *remoteHost) released() error {
	m, err := h.box.machine()
	if err = errors.Join(err, h.box.untouched()); err != nil {
		return err
	}
	var left []string
	for _, dir := range []string{filepath.Join(m.Data, "journal"), filepath.Join(m.Data, "runs"), m.UserData + ".vtlua-lock",
		filepath.Join(h.Dir, ".home", "remote", "work"), filepath.Join(h.Dir, ".home", "remote", "evidence")} {
		_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				left = append(left, path)
			}
			return nil
		})
	}
	if len(left) > 0 {
		return fmt.Errorf("left on the host:\n%s", strings.Join(left, "\n"))
	}
	return nil
}
