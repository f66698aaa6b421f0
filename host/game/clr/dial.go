package clr

import (
	"context"
	"encoding/json"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	psutil "github.com/shirou/gopsutil/v4/process"

	"vtlua/bridge"
	"vtlua/host/base/fault"
	"vtlua/host/game/console"
)

// Dial connects to a game's bridge, and returns the token that it asks for.
type Dial func(ctx context.Context) (socket net.Conn, token string, err error)

// Local dials the bridge of the one game that runs from a BepInEx folder of this machine.
func Local(bepinex string) Dial {
	return func(ctx context.Context) (net.Conn, string, error) {
		file, err := runningFile(ctx, filepath.Join(bepinex, bridge.Folder))
		if err != nil {
			return nil, "", err
		}
		var address struct {
			Port  int
			Token string
		}
		text, err := os.ReadFile(file)
		if err == nil {
			err = json.Unmarshal(text, &address)
		}
		var socket net.Conn
		if err == nil {
			socket, err = new(net.Dialer).DialContext(ctx, "tcp4", "127.0.0.1:"+strconv.Itoa(address.Port))
		}
		if err != nil {
			return nil, "", fault.New(fault.Refused, "the bridge cannot be reached: %w", err).WithFix(seeLog)
		}
		return socket, address.Token, nil
	}
}

const seeLog = `look for "vtlua bridge" in the game's BepInEx log`

// runningFile finds the address that a running game has left. A game that was
// killed leaves its file, and another program may have its PID and its port by now.
func runningFile(ctx context.Context, folder string) (string, error) {
	entries, _ := os.ReadDir(folder) // without the folder the bridge does not listen
	var found, older []string
	for _, entry := range entries {
		pid, notPID := strconv.ParseInt(strings.TrimSuffix(entry.Name(), ".json"), 10, 32)
		info, gone := entry.Info()
		if notPID != nil || gone != nil {
			continue
		}
		const clockSlack = 2 * time.Second // Linux counts a start from a boot time in whole seconds
		started, ended := (&psutil.Process{Pid: int32(pid)}).CreateTimeWithContext(ctx)
		if path := filepath.Join(folder, entry.Name()); ended == nil && time.UnixMilli(started).Before(info.ModTime().Add(clockSlack)) {
			found = append(found, path)
		} else if ended == nil {
			older = append(older, path)
		}
	}
	if found == nil && len(older) == 1 { // the clock has been set forward since
		found = older
	}
	switch len(found) {
	case 0:
		return "", fault.New(fault.Refused, "the bridge is not listening: no running game has left its address in %s", folder).WithFix(seeLog)
	case 1:
		return found[0], nil
	}
	return "", fault.New(fault.Refused, "%d games run from %s, and their bridges cannot be told apart", len(found), filepath.Dir(folder)).
		WithFix("close one, or give each a profile of its own")
}

// Found dials the bridge of a game on this machine whose files vtlua did not stage.
func Found(a *console.Actor) Dial {
	return func(ctx context.Context) (net.Conn, string, error) {
		plugins, err := a.Plugins(ctx)
		if err != nil {
			return nil, "", err
		}
		for _, p := range plugins {
			for dir := p.File; p.GUID == bridge.GUID && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
				if strings.EqualFold(filepath.Base(dir), "plugins") {
					return Local(filepath.Dir(dir))(ctx)
				}
			}
		}
		return nil, "", fault.New(fault.Refused, "the %s has not loaded the bridge, which vt.clr needs", a.Name()).
			WithFix("run `vtlua setup --bridge DIR` on its profile, and restart the game")
	}
}
