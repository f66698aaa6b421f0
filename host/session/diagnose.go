package session

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/formats/logs"
	"vtlua/host/game/console"
	"vtlua/host/game/wire"
	"vtlua/host/run"
)

// diagnose records what a failed game was doing, before the stop changes that.
func (g *Game) diagnose(ctx context.Context, b *boot) {
	const tailLines = 80
	state := struct {
		UTC      time.Time   `json:"utc"`
		PID      int         `json:"pid"`
		Running  bool        `json:"running"`
		ExitCode *int        `json:"exitCode"`
		Status   wire.Fields `json:"status"`
	}{UTC: time.Now().UTC(), PID: b.process.Info().PID, Running: true}
	b.process.Info().CatchUp()
	if exit := b.process.Exit(); exit != nil && exit.Unknown == nil {
		state.Running, state.ExitCode = false, &exit.Code
	} else if b.console != nil {
		state.Status, _ = b.console.Status(ctx) // null says that it did not answer
		b.frozen = console.IdleFor(state.Status)
		if idle := state.Status["mainThreadIdleMs"]; idle != "" {
			run.In(ctx).Report.Provenance(g.Name()+"MainThreadStallMs", idle)
			run.In(ctx).Report.Provenance(g.Name()+"BusyNote", state.Status["busy"])
		}
	}
	report, prefix := run.In(ctx).Report, g.Name()+"-failure-"
	// The report remembers a failed write.
	_, _ = report.WriteJSON(prefix+"diagnostic.json", state)
	for name, tail := range map[string][]string{"bepinex-tail.log": b.log.Tail(tailLines), "player-tail.log": b.logs.Unity.Tail(tailLines)} {
		if file, err := report.Create(prefix + name); err == nil {
			_, _ = file.Write([]byte(strings.Join(append(tail, ""), "\n")))
			_ = file.Close()
		}
	}
}

// exited says how a process ended that nobody asked to, and what it last said.
func (g *Game) exited(b *boot) error {
	exit := b.process.Exit()
	if exit.Unknown != nil {
		return exit.Unknown
	}
	how := strings.TrimSuffix(fmt.Sprintf("exited with code %d: %s", exit.Code, exit.Explanation), ": ")
	last := slices.DeleteFunc(b.log.Tail(40), func(line string) bool {
		_, _, echo := logs.Echo(line)
		return echo || strings.Contains(line, ":valheimCLI] CLI client ")
	})
	if crash := b.process.PreloaderLog(); len(last) == 0 && crash != "" {
		return g.preloaderCrashed(fault.Exited, b, crash)
	} else if len(last) == 0 {
		return logs.EarlyExit("the "+g.Title()+" "+how, logs.Kept{Live: b.process.Info().Stderr, Kept: b.logs.Kept.Stderr},
			logs.Kept{Live: b.logs.Unity.Path(), Kept: b.logs.Kept.Unity}, logs.Kept{Live: b.process.Info().Stdout, Kept: b.logs.Kept.Stdout})
	}
	return fault.New(fault.Exited, "the %s %s; its log ends:%s", g.Title(), how, indent(last[max(0, len(last)-5):])).
		WithFix("read its BepInEx log %s and its Unity log %s", b.logs.Kept.BepInEx, b.logs.Kept.Unity)
}

func (g *Game) preloaderCrashed(kind fault.Kind, b *boot, log string) error {
	text, _ := decode.TextFile(log) // the message stands without it
	return fault.New(kind, "BepInEx's preloader crashed on the %s: %s", g.Title(), logs.PreloaderCrash(text)).
		WithFix("read %sgame-2.preloader-1.log in the evidence; a patcher is the usual cause", b.prefix)
}

func indent(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return "\n    " + strings.Join(lines, "\n    ")
}

// NoteFailure says that a step failed on the open games. Each gets a diagnosis
// before it stops, and an owned client a screenshot now, for its first few.
func (games *Games) NoteFailure(ctx context.Context, step string) {
	const most = 5
	for _, g := range games.List() {
		b, closed := g.running()
		if closed != nil {
			continue
		}
		b.failed.Store(true)
		if !g.Spec.IsServer() && g.Spec.Owned() && !b.lost() && b.console.World() != "" && b.screenshots < most {
			b.screenshots++
			_, _ = g.Screenshot(ctx, step+" failure"+g.named(" %s")) // the step has its error already
		}
	}
}
