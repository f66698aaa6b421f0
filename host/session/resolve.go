package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"vtlua/host/decode"
	"vtlua/host/fault"
	"vtlua/host/install"
	"vtlua/host/machine"
	"vtlua/host/plan"
	"vtlua/host/saves"
	"vtlua/host/stage"
)

// passwordVariable carries a password that vtlua knows to its own client.
const passwordVariable = "VTLUA_JOIN_PASSWORD"

// resolved is a Side whose blanks are filled in for one boot on one machine.
type resolved struct {
	*Side
	machine  *machine.Machine
	env      machine.Environment
	game     *install.Install // nil when attached
	world    stage.World      // that it serves or hosts; zero for a server with a save folder of its own
	fresh    bool             // the game creates the character
	password string           // for a client, under passwordVariable
}

func randomHex(digits int) string {
	raw := make([]byte, digits/2)
	_, _ = rand.Read(raw) // it never fails
	return hex.EncodeToString(raw)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// resolve fills in a spec. Ports in taken are promised to games that may not
// listen yet.
func resolve(ctx context.Context, m *machine.Machine, spec Spec, inPlace bool, taken []int) (server, client *resolved, err error) {
	world, worldErr := identify(spec.World)
	var serverErr, clientErr error
	if spec.Server != nil {
		server = &resolved{Side: spec.Server.clone(), machine: m}
		serverErr = server.fillServer(ctx, world, spec.Client, taken)
		taken = append(taken, server.Server.Port)
	}
	if spec.Client != nil {
		client = &resolved{Side: spec.Client.clone(), machine: m}
		clientErr = client.fillClient(ctx, world, server, inPlace, taken)
	}
	return server, client, errors.Join(fault.At("world", worldErr), at(spec, "server", serverErr), at(spec, "client", clientErr))
}

// at names a project's side in front of its problems.
func at(spec Spec, side string, err error) error {
	if spec.Name == "" {
		return err
	}
	return fault.At("sessions."+spec.Name+"."+side, err)
}

// identify gives a fixture its name and UID, and a seeded world a name that the
// user's own worlds cannot have.
func identify(w stage.World) (stage.World, error) {
	if w.Fixture.Source == "" {
		if w.Seed != "" && w.Name == "" {
			w.Name = stage.UniqueName("vtlua")
		}
		return w, nil
	}
	found, err := saves.Discover(string(w.Fixture.Source))
	if err != nil {
		w.Name = stage.UniqueName("vtlua") // so that the other checks can go on
		return w, err
	}
	if w.Name = found.Name; w.UID != "" {
		return w, found.CheckUID(w.UID)
	}
	w.UID = found.UID
	return w, nil
}

// locate finds the install that the plan names, or else the machine's.
func (r *resolved) locate(ctx context.Context, dir *decode.Path) (err error) {
	if *dir == "" {
		r.env, err = r.machine.Environment(ctx, r.role())
		*dir = decode.Path(r.env.Install)
	} else {
		r.env, err = r.machine.EnvironmentOf(ctx, r.role(), string(*dir))
	}
	if err == nil {
		r.game, err = install.Open(string(*dir))
	}
	return err
}

// choosePort takes the port of a ValheimCLI config that the run does not write,
// else the environment's, else a free one.
func (r *resolved) choosePort(port *int, inPlace bool, taken []int) (err error) {
	if *port != 0 {
		return nil
	}
	config := ""
	if inPlace {
		config = filepath.Join(r.game.Dir, stage.Configs, install.CLIConfigFile)
	} else if r.Mods != nil {
		for _, in := range r.Mods.Configs {
			if within := filepath.Join(in.Path, install.CLIConfigFile); exists(within) {
				config = within
			} else if strings.EqualFold(in.name(), install.CLIConfigFile) {
				config = in.Path
			}
		}
	}
	switch {
	case config != "":
		read, err := install.ReadCLIConfig(config)
		*port = read.Port
		return err
	case r.env.CLIPort != 0:
		*port = r.env.CLIPort
	default:
		*port, err = install.FreeCLIPort(r.machine.FirstCLIPort, taken...)
	}
	return err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (r *resolved) fillServer(ctx context.Context, world stage.World, client *Side, taken []int) error {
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
	err := r.fillArguments(world.Name, client)
	valid.Arguments = p.Arguments
	return errors.Join(err, valid.Validate())
}

// fillArguments adds each usual argument that the author left out.
func (r *resolved) fillArguments(world string, client *Side) (err error) {
	p := r.Server
	port := r.env.GamePort
	if port == 0 {
		if port, err = install.FreeGamePort(r.machine.FirstGamePort); err != nil {
			return err
		}
	}
	usual := [][]string{{"-batchmode"}, {"-nographics"}, {"-name", "vtlua"}, {"-port", strconv.Itoa(port)},
		{"-world", world}, {"-public", "0"}, {"-savedir", "{world}"}}
	switch {
	case client == nil || client.Client.Owned() && !client.Client.Crossplay && !p.Crossplay:
		usual = append(usual, []string{"-password", randomHex(24)})
	case len(p.Arguments) == 0:
		err = fault.At("arguments", fault.New(fault.Invalid, "a generated password cannot reach an attached or crossplay client").
			WithFix(`give the server's arguments: { "-public", "0" } runs it without a password`))
	}
	for _, argument := range usual {
		if !slices.ContainsFunc(p.Arguments, func(given string) bool { return strings.EqualFold(given, argument[0]) }) {
			p.Arguments = append(p.Arguments, argument...)
		}
	}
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
	valid := p.Clone()
	switch h := p.HostWorld; {
	case h == nil:
	case h.Create != nil:
		r.world = stage.World{Name: h.Create.Name, Seed: h.Create.Seed}
	case h.World.Source != "":
		r.world = stage.World{Fixture: saves.PinnedDirectory(h.World), UID: h.WorldUID}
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
