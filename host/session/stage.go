package session

import (
	"context"
	"fmt"
	"time"
	"vtlua/host/config/spec"
	"vtlua/host/run"
	"vtlua/host/run/evidence"
)

// stage has the game's computer make its profile, world and character, and records what it made.
func (g *Game) stage(ctx context.Context) error {
	if !g.Spec.Owned() && g.Spec.HostWorld == nil {
		g.Facts.World.UID = g.Spec.Pins.Get(spec.WorldUIDKey)
		return nil
	}
	report, name := run.In(ctx).Report, g.Title()
	return Step(ctx, evidence.Setup, "stage the "+name, g.stepOptions("Preparing the "+name+"'s profile"), func() (err error) {
		began := time.Now()
		if g.staged, err = g.computer.Stage(ctx, g.Spec, report.Dir()); g.staged != nil {
			g.Facts = g.staged.Facts()
		}
		if world := g.Facts.World; g.Spec.HostWorld != nil && world.Name != "" {
			report.Provenance("hostWorld", world.Name)
		}
		if uid := g.Facts.World.UID; uid != "" {
			report.Provenance("worldUid", uid)
		}
		if err != nil {
			return err
		}
		if report.Provenance("disposableStageSeconds", fmt.Sprintf("%.3f", time.Since(began).Seconds())); g.Spec.Owned() {
			g.recordPins(report)
		}
		return nil
	})
}

func (g *Game) recordPins(report *evidence.Report) {
	name, pins := g.Name(), g.Facts.InstallPins
	report.Provenance(name+"GameSha256", pins.Game)
	report.Provenance(name+"LoaderSha256", pins.Loader)
	report.Provenance(name+"PatchersSha256", pins.Patchers)
	origin := map[bool]string{true: "plan", false: "observed"}
	report.PinOrigin(name+".installPins", origin[g.Spec.InstallPins != nil])
	for guid := range g.Facts.Pins.Plugins() {
		report.PinOrigin(name+".plugins."+guid, origin[g.Spec.Pins.Get(guid) != ""])
	}
}
