package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/formats/saves"
	"vtlua/host/machine"
	"vtlua/host/machine/install"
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
	warn     func(error)
}

func randomHex(digits int) string {
	raw := make([]byte, digits/2)
	_, _ = rand.Read(raw) // it never fails
	return hex.EncodeToString(raw)
}

// resolve fills in a spec. Ports in taken are promised to games that may not
// listen yet.
func resolve(ctx context.Context, m *machine.Machine, spec Spec, inPlace bool, taken []int) (server, client *resolved, err error) {
	m = cmp.Or(spec.Machine, m)
	world, worldErr := identify(spec.World)
	var serverErr, clientErr error
	if spec.Server != nil {
		server = &resolved{Side: spec.Server.clone(), machine: m, warn: spec.Warn}
		serverErr = server.fillServer(ctx, world, spec.Client, taken)
		taken = append(taken, server.Server.Port)
	}
	if spec.Client != nil {
		client = &resolved{Side: spec.Client.clone(), machine: m, warn: spec.Warn}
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
