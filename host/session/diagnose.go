package session

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/formats/logs"
	"vtlua/host/game/console"
	"vtlua/host/game/wire"
)

// diagnose records what a failed game was doing, before the stop changes that.
func (m *Member) diagnose(ctx context.Context, b *Boot) {
	const tailLines = 80
	state := struct {
		UTC      time.Time   `json:"utc"`
		PID      int         `json:"pid"`
		Running  bool        `json:"running"`
		ExitCode *int        `json:"exitCode"`
		Status   wire.Fields `json:"status"`
	}{UTC: time.Now().UTC(), PID: b.game.Process.Identity.PID, Running: true}
	if code, known := b.game.Process.ExitCode(); known {
		state.Running, state.ExitCode = false, &code
	} else if b.Actor != nil {
		state.Status, _ = b.Actor.Status(ctx) // null says that it did not answer
		b.game.Frozen(console.IdleFor(state.Status))
		if idle := state.Status["mainThreadIdleMs"]; idle != "" {
			m.report().Provenance(m.Name()+"MainThreadStallMs", idle)
			m.report().Provenance(m.Name()+"BusyNote", state.Status["busy"])
		}
	}
	report, prefix := m.report(), m.Name()+"-failure-"
	// The report remembers a failed write.
	_, _ = report.WriteJSON(prefix+"diagnostic.json", state)
	for name, tail := range map[string][]string{"bepinex-tail.log": b.log.Tail(tailLines), "player-tail.log": b.unity.Tail(tailLines)} {
		if file, err := report.Create(prefix + name); err == nil {
			_, _ = file.Write([]byte(strings.Join(append(tail, ""), "\n")))
			_ = file.Close()
		}
	}
}

// exited says how a process ended that nobody asked to, and what it last said.
func (m *Member) exited(b *Boot) error {
	how := "exited"
	if code, known := b.game.Process.ExitCode(); known {
		how = fmt.Sprintf("exited with code %d", code)
	}
	if m.Client != nil {
		how = strings.TrimSuffix(how+": "+m.machine.ExplainExit(b.game.Process.Started), ": ")
	}
	last := slices.DeleteFunc(b.log.Tail(40), func(line string) bool {
		_, _, echo := logs.Echo(line)
		return echo || strings.Contains(line, ":valheimCLI] CLI client ")
	})
	if crash := m.preloaderLog(b); len(last) == 0 && crash != "" {
		return m.preloaderCrashed(fault.Exited, b, crash)
	} else if len(last) == 0 {
		return logs.EarlyExit("the "+m.Name()+" "+how, logs.Kept{Live: b.game.Stderr, Kept: b.kept.stderr},
			logs.Kept{Live: b.unity.Path(), Kept: b.kept.unity}, logs.Kept{Live: b.game.Stdout, Kept: b.kept.stdout})
	}
	return fault.New(fault.Exited, "the %s %s; its log ends:%s", m.Name(), how, indent(last[max(0, len(last)-5):])).
		WithFix("read %s and %s", b.kept.bepinex, filepath.Base(b.kept.unity))
}

func (m *Member) preloaderCrashed(kind fault.Kind, b *Boot, log string) error {
	text, _ := decode.TextFile(log) // the message stands without it
	return fault.New(kind, "BepInEx's preloader crashed on the %s: %s", m.Name(), logs.PreloaderCrash(text)).
		WithFix("read %sgame-2.preloader-1.log in the evidence; a patcher is the usual cause", b.kept.prefix)
}

func indent(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return "\n    " + strings.Join(lines, "\n    ")
}

// preloaderLog is the file that BepInEx's preloader wrote beside the executable
// if it crashed in this launch, or "".
func (m *Member) preloaderLog(b *Boot) string {
	executable := m.game.Executable
	if m.Staged != nil {
		executable = m.Staged.Executable
	}
	entries, _ := os.ReadDir(filepath.Dir(executable)) // without the folder there is no such log
	for _, entry := range slices.Backward(entries) {
		if !strings.HasPrefix(entry.Name(), "preloader_") || !strings.HasSuffix(entry.Name(), ".log") {
			continue
		}
		// File times are coarser than the clock.
		if info, err := entry.Info(); err == nil && info.Size() > 0 && info.ModTime().After(b.game.Process.Started.Add(-2*time.Second)) {
			return filepath.Join(filepath.Dir(executable), entry.Name())
		}
	}
	return ""
}

// Witness notes that a step failed on the open games, so that each gets a
// diagnosis before it stops.
func (g *Games) Witness(ctx context.Context, step string) {
	for _, m := range g.Members() {
		if b, closed := m.Boot(); closed == nil {
			b.failed.Store(true)
			m.photograph(ctx, b, step)
		}
	}
}

// photograph shows what an owned client saw when a test failed, for the first few.
func (m *Member) photograph(ctx context.Context, b *Boot, test string) {
	const most = 5
	if m.Client == nil || !m.owned() || b.lost() || b.Actor.World() == "" || b.screenshots >= most {
		return
	}
	b.screenshots++
	_, _ = m.Screenshot(ctx, test+" failure") // the test has its error already
}
