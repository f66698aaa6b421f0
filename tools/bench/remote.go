package main

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"vtlua/internal/sshd"
)

// remoteRows puts a server behind a real sshd on loopback, with a network's delay each way.
func remoteRows(b *bench) ([]row, error) {
	const delay, assets = 10 * time.Millisecond, 30 << 20
	if err := sshd.Missing(); err != nil {
		return nil, err
	}
	r, there := b.rig("wire"), b.rig("wire")
	host, err := sshd.Start(filepath.Join(there.project, "sshd"))
	if err != nil {
		return nil, err
	}
	defer host.Close()
	const own = 4 // the variables that a rig adds
	host.Set(func() { host.Env, host.Delay = there.env[len(there.env)-own:], delay })
	command := func() time.Duration {
		return r.vtlua("run", "commands.lua", strconv.Itoa(repeats)).lap("mutation") / repeats
	}
	local := command()
	r.write("environments.json", fmt.Sprintf(`{"hosts": {"box": %s}, "environments": [{"name": "far", "roles": ["server"], "host": "box"}]}`,
		host.Host(fmt.Sprintf(`, "vtlua": %q`, b.binary))))
	remote := command()
	trip, err := roundTrip(host)

	r.fill("assets/bundle", io.LimitReader(rand.Reader, assets))
	r.write("vtlua.lua", `return { mod = "Plain.dll", plugins = { "assets" }, sim = "sim.lua", sessions = { headless = { server = {} } } }`)
	var took [2]time.Duration
	var sent [2]int64
	for i := range took {
		host.Sent.Store(0)
		took[i], sent[i] = r.vtlua("run", "commands.lua", "1").took, host.Sent.Load()
	}
	return []row{
		versus("A command on a game behind ssh", remote, local+trip, "a local one, and a round trip of "+shown(trip),
			"1x, within 5%", remote.Seconds() <= 1.05*(local+trip).Seconds()),
		versus("A second run behind ssh, with 30 MB of mods", took[1], took[0], fmt.Sprintf("the first, which sent %.0f MB", float64(sent[0])/(1<<20)),
			"no file sent", sent[1] < 100<<10).also(fmt.Sprintf("%d kB sent", sent[1]>>10)),
	}, errors.Join(err, r.close())
}

// roundTrip times a line's way through ssh to cat and back.
func roundTrip(host *sshd.Server) (time.Duration, error) {
	cmd := exec.Command(filepath.Join(host.Dir, "ssh"), "box", "cat")
	to, _ := cmd.StdinPipe() // these fail only after the start
	from, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	var began time.Time
	for i, lines := 0, bufio.NewScanner(from); i <= repeats; i++ {
		fmt.Fprintln(to, "line")
		if lines.Scan(); i == 0 { // that one has waited for the login
			began = time.Now()
		}
	}
	took := time.Since(began) / repeats
	return took, errors.Join(to.Close(), cmd.Wait())
}
