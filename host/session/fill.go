package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/config/plan"
	"vtlua/host/formats/saves"
	"vtlua/host/machine/install"
	"vtlua/host/stage"
)

func (r *resolved) fillServer(ctx context.Context, world stage.World, _ *Side, taken []int) error {
	p := r.Server
	if !p.Owned() {
		return errors.Join(r.pinFromInputs(ctx, &p.Pins), p.Validate())
	}
	if err := r.locate(ctx, &p.Runtime.Source); err != nil {
		return err
	}
	if err := r.choosePort(&p.Port, false, taken); err != nil {
		return err
	}
	if r.Mods == nil {
		defer p.KeepStrangersOut()
		return p.Validate()
	}
	valid := p.Clone()
	if p.World.Source == "" {
		r.world, valid.World.Source = world, p.Runtime.Source // the save folder is made later
	} else if p.Argument("-world") == "" {
		found, err := saves.Find(string(p.World.Source), "")
		if err != nil {
			return fault.At("world", err)
		}
		world.Name = found.Name
	}
	err := r.fillArguments(world.Name)
	valid.Arguments = p.Arguments
	return errors.Join(err, valid.Validate())
}

// fillArguments adds each usual argument that the author left out.
func (r *resolved) fillArguments(world string) (err error) {
	p := r.Server
	port := r.env.GamePort
	if port == 0 {
		if port, err = install.FreeGamePort(r.machine.FirstGamePort); err != nil {
			return err
		}
	}
	usual := [][]string{{"-batchmode"}, {"-nographics"}, {"-name", "vtlua"}, {"-port", strconv.Itoa(port)},
		{"-world", world}, {"-savedir", "{world}"}}
	for _, argument := range usual {
		if !slices.ContainsFunc(p.Arguments, func(given string) bool { return strings.EqualFold(given, argument[0]) }) {
			p.Arguments = append(p.Arguments, argument...)
		}
	}
	p.KeepStrangersOut()
	if named := p.Argument("-world"); r.world.Seed != "" {
		r.world.Name = named
	} else if named != world && r.world.Name != "" {
		err = errors.Join(err, fault.At("arguments", fault.New(fault.Invalid, "-world names %s, and the fixture holds %s", named, world).WithFix("leave out -world")))
	}
	return err
}

func (r *resolved) fillClient(ctx context.Context, world stage.World, server *resolved, inPlace bool, taken []int) error {
	p := r.Client
	if p.Owned() {
		if err := r.fillOwnedClient(ctx, inPlace, taken); err != nil {
			return err
		}
	}
	if !p.Disposable() {
		if err := r.pinFromInputs(ctx, &p.Pins); err != nil {
			return err
		}
	}
	var ports error
	switch {
	case server != nil:
		r.aimAt(server.Server)
		ports = p.RequireOwnPort(server.Server)
	case p.HostWorld == nil && !p.Joins() && world.Name != "":
		p.HostWorld = plan.NewHostWorld()
	}
	p.KeepStrangersOut()
	valid := p.Clone()
	switch h := p.HostWorld; {
	case h == nil:
	case h.Create != nil:
		r.world = stage.World{Name: h.Create.Name, Seed: h.Create.Seed}
	case h.World.Source != "":
		r.world = stage.World{Fixture: h.World, UID: h.WorldUID}
	default: // the session's world, which has had its own checks
		r.world, valid.HostWorld.Create = world, &plan.SeededWorld{Name: "world", Seed: "seed"}
	}
	return errors.Join(valid.Validate(), ports)
}

func (r *resolved) fillOwnedClient(ctx context.Context, inPlace bool, taken []int) error {
	p := r.Client
	if err := r.locate(ctx, &p.Install); err != nil {
		return err
	}
	p.InPlace = p.InPlace || inPlace
	if r.fresh = p.Character == ""; r.fresh {
		p.Character = stage.UniqueName("vtlua")
	}
	if p.InPlace && p.InstallPins == nil && r.Mods != nil {
		pins, err := install.Pins(r.game.Dir)
		if err != nil {
			return err
		}
		p.InstallPins = &pins
	}
	r.env.Architecture = cmp.Or(p.Architecture, r.env.Architecture)
	return r.choosePort(&p.Port, p.InPlace, taken)
}

// aimAt points a client that names no way into a world at its session's server.
func (r *resolved) aimAt(server *plan.Server) {
	p := r.Client
	if !server.Owned() || p.HostWorld != nil || p.JoinsHost {
		return
	}
	if p.Crossplay = p.Crossplay || server.Crossplay && p.Join == ""; p.Crossplay {
		return
	}
	p.Join = cmp.Or(p.Join, "127.0.0.1:"+strconv.Itoa(server.GamePort()))
	if p.Owned() && p.PasswordVariable == "" && server.Argument("-password") != "" {
		r.password = server.Argument("-password")
	}
}
