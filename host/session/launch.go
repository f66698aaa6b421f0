package session

import (
	"context"
	"fmt"
	"time"
	"vtlua/host/run"
	"vtlua/host/run/evidence"
	"vtlua/host/session/computer"
	"vtlua/host/session/gamelog"
)

// launch starts an owned game, and returns the context that ends with it.
func (g *Game) launch(ctx context.Context, b *boot) (context.Context, error) {
	scope := run.In(ctx)
	reserve := func(name string) string { return scope.Report.Reserve(b.prefix + name) }
	kept := computer.Kept{Stdout: reserve("stdout.log"), Stderr: reserve("stderr.log"), BepInEx: reserve("game-0.log"), Unity: reserve("game-1.log")}
	if !g.Spec.IsServer() {
		kept.Live = scope.Report.Reserve(g.named("%s-") + "toolkit-unity.log")
	}
	process, err := g.staged.Start(ctx, kept)
	if err != nil {
		return nil, err
	}
	life, end := context.WithCancelCause(context.Background())
	g.life.Lock()
	b.process, b.endLife, b.logs = process, end, gamelog.New(g.Spec, process.Info(), kept)
	b.log = b.logs.BepInEx
	if g.Spec.Remote == nil {
		b.published, _ = scope.Run.Private(ctx, fmt.Sprintf(publishedFile, g.Spec.Port)) // it serves only a prompt on this machine
	}
	g.life.Unlock()
	b.logs.Begin(scope.Test, nil)
	go func() {
		<-process.Exited()
		end(scope.Run.RedactError(g.exited(b)))
	}()
	g.recordProcess(scope.Report, b)
	return life, nil
}

func (g *Game) recordProcess(report *evidence.Report, b *boot) {
	info, architecture := b.process.Info(), g.Spec.Environment.Architecture
	report.Provenance(g.Name()+"Architecture", architecture)
	record := struct {
		PID          int       `json:"pid"`
		StartedUTC   time.Time `json:"startedUtc"`
		Install      string    `json:"install"`
		Architecture string    `json:"architecture"`
		Pinning      string    `json:"pinning"`
		Profile      string    `json:"profile,omitempty"`
		LeftOut      []string  `json:"leftOut,omitempty"`
		Host         string    `json:"host,omitempty"`
	}{info.PID, info.Started, g.Spec.Environment.Install, architecture, "strict", g.Facts.Profile, g.Facts.LeftOut, g.Spec.SSHHost()}
	_, _ = report.WriteJSON(g.Spec.Spelled(g.Name()+"-", b.prefix)+"process.json", record) // the report remembers a failed write
}
