package machine

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/shirou/gopsutil/v4/process"

	"vtlua/host/base/fault"
)

// localHost asks the running system. Desktop and Admit are in each system's file.
type localHost struct{}

func (localHost) SteamRunning(ctx context.Context) error {
	want := map[OS]string{Windows: "steam.exe", Linux: "steam", MacOS: "steam_osx"}[LocalOS()]
	running := false
	err := eachProcess(ctx, func(p *process.Process) {
		name, _ := p.NameWithContext(ctx) // a process that ended or is closed to us has none
		running = running || strings.EqualFold(name, want)
	})
	if err == nil && !running {
		return fault.New(fault.Refused, "Steam is not running, and a client cannot start without it").WithFix("start Steam and sign in")
	}
	return err
}

func (localHost) Games(ctx context.Context) ([]Game, error) {
	var games []Game
	err := eachProcess(ctx, func(p *process.Process) {
		path, _ := p.ExeWithContext(ctx) // another user's process does not tell, and has other saves
		if role := roleOf(LocalOS(), path); role != "" {
			games = append(games, Game{PID: int(p.Pid), Role: role, Executable: path})
		}
	})
	return games, err
}

func eachProcess(ctx context.Context, visit func(*process.Process)) error {
	pids, err := process.PidsWithContext(ctx)
	if err != nil {
		return fault.New(fault.Failed, "cannot list the running processes: %w", err)
	}
	for _, pid := range pids {
		visit(&process.Process{Pid: pid})
	}
	return fault.Ended(ctx)
}

// roleOf tells a game's executable by its path, and gives "" for any other.
func roleOf(system OS, executable string) Role {
	path := strings.ToLower(filepath.ToSlash(executable))
	for _, l := range layouts {
		if l.OS == system && strings.HasSuffix(path, "/"+strings.ToLower(l.Executable)) {
			return l.Role
		}
	}
	return ""
}
