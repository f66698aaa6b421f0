package session

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"vtlua/host/formats/logs"
	"vtlua/host/machine"
	"vtlua/host/machine/process"
	"vtlua/host/stage"
)

// keptLogs are where a boot's logs go in the evidence once it has stopped.
type keptLogs struct {
	prefix                         string
	stdout, stderr, bepinex, unity string
	source                         string // the BepInEx log that is copied to bepinex
}

// launch starts an owned game, and returns the context that ends with it.
func (m *Member) launch(ctx context.Context, b *Boot, prefix string) (context.Context, error) {
	if err := m.session.games.pinGame(m.game.Dir); err != nil {
		return nil, err
	}
	if err := m.checkInstallPins(); err != nil {
		return nil, err
	}
	report := m.report()
	b.kept = keptLogs{prefix, report.Reserve(prefix + "stdout.log"), report.Reserve(prefix + "stderr.log"),
		report.Reserve(prefix + "game-0.log"), report.Reserve(prefix + "game-1.log"), filepath.Join(string(m.files.Loader), "BepInEx", "LogOutput.log")}
	if m.Staged != nil {
		if err := m.Staged.Verify(); err != nil {
			return nil, err
		}
		_ = os.Remove(b.kept.source) // an earlier boot's, which is kept already
	}
	spec, start, err := m.describeLaunch()
	if err != nil {
		return nil, err
	}
	if start.Launch, err = process.Compose(spec); err != nil {
		return nil, err
	}
	start.Stdout, start.Stderr = b.kept.stdout, b.kept.stderr
	start.Logs = append(start.Logs, stage.Log{Source: b.kept.source, Target: b.kept.bepinex}, stage.Log{Source: spec.LogFile, Target: b.kept.unity})
	b.log, b.unity = logs.Follow(b.kept.source), logs.Follow(spec.LogFile)
	game, err := m.effects.Start(ctx, start)
	if err != nil {
		return nil, err
	}
	life, end := context.WithCancelCause(context.Background())
	m.life.Lock()
	b.game, b.endLife = game, end
	m.life.Unlock()
	go func() {
		<-game.Process.Exited()
		end(m.session.games.Run.RedactError(m.exited(b)))
	}()
	m.recordProcess(b)
	return life, nil
}

func (m *Member) describeLaunch() (spec process.Spec, start stage.Start, err error) {
	spec = process.Spec{Role: m.role(), OS: m.game.OS, Executable: m.game.Executable, Game: m.game.Dir, Loader: string(m.files.Loader),
		InPlace: m.Staged == nil, Architecture: m.files.Architecture, Inherited: slices.Concat(os.Environ(), m.machine.Env)}
	if m.Staged != nil {
		spec.Executable, spec.Game = m.Staged.Executable, m.Staged.Game
	}
	if m.game.OS == machine.MacOS {
		if spec.Doorstop, err = m.files.Loader.Library(m.files.Architecture); err != nil {
			return spec, start, err
		}
	}
	if p := m.Client; p != nil {
		spec.Arguments, spec.Variables, spec.LogFile = p.LaunchArguments, p.Environment, m.report().Reserve("toolkit-unity.log")
		if m.password != "" {
			spec.Secrets = map[string]string{passwordVariable: m.password}
		}
		return spec, stage.Start{Quit: process.QuitTimeout(machine.Client), Logs: []stage.Log{{Source: spec.LogFile, Target: spec.LogFile}}}, nil
	}
	expanded := m.Server.Clone()
	expanded.Arguments, spec.Variables = m.Server.Expand(spec.Loader, m.saves)
	if spec.Arguments = expanded.Arguments; m.Server.Crossplay {
		spec.Arguments = append(spec.Arguments, "-crossplay")
	}
	// A server logs its password, so it writes outside the evidence.
	if spec.LogFile = expanded.Argument("-logFile"); spec.LogFile == "" {
		spec.LogFile, err = m.effects.Private("toolkit-unity-" + randomHex(8) + ".log")
	} else if !filepath.IsAbs(spec.LogFile) {
		spec.LogFile = filepath.Join(spec.Loader, spec.LogFile)
	}
	return spec, stage.Start{Quit: seconds(m.Server.QuitSeconds)}, err
}

func seconds(n int) time.Duration { return time.Duration(n) * time.Second }

func (m *Member) recordProcess(b *Boot) {
	name := "client-process.json"
	if m.Server != nil {
		name = b.kept.prefix + "process.json"
	}
	m.report().Provenance(m.Name()+"Architecture", m.files.Architecture)
	record := struct {
		PID          int       `json:"pid"`
		StartedUTC   time.Time `json:"startedUtc"`
		Install      string    `json:"install"`
		Architecture string    `json:"architecture"`
		Pinning      string    `json:"pinning"`
		Profile      string    `json:"profile,omitempty"`
		LeftOut      []string  `json:"leftOut,omitempty"`
	}{PID: b.game.Process.Identity.PID, StartedUTC: b.game.Process.Started, Install: m.game.Dir, Architecture: m.files.Architecture, Pinning: "strict"}
	if m.Staged != nil {
		record.Profile, record.LeftOut = m.Staged.Dir, m.Staged.LeftOut
	}
	_, _ = m.report().WriteJSON(name, record) // the report remembers a failed write
}
