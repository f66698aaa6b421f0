package plan

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"vtlua/host/base/decode"
	"vtlua/host/formats/logs"
	"vtlua/host/formats/saves"
	"vtlua/host/machine"
	"vtlua/host/machine/install"
)

// Server describes a dedicated server.
type Server struct {
	Mode string // Owned or Attach
	Host string // ValheimCLI's
	Port int
	Pins Pins // an owned server may leave out any, and observes them

	// For an owned server only.
	Scenario    string
	Runtime     saves.PinnedDirectory // the install; hashes are optional
	RuntimePins *install.PinSet
	World       saves.PinnedDirectory // a save folder with worlds_local; hashes are optional
	Executable  string
	Arguments   []string
	Environment map[string]string
	Crossplay   bool
	LogScan     map[string]logs.Rule

	StartupSeconds int
	CommandSeconds int
	QuitSeconds    int // 0 kills at once

	// Extra holds the top-level fields that ReadServer does not know: a mod's
	// own runner adds some to its plans.
	Extra decode.Object `decode:"-"`

	generated string // its password, if vtlua chose it
}

// NewServer is a server plan with its defaults, to decode onto.
func NewServer() Server {
	return Server{Mode: Owned, Host: loopback, Port: 5577, StartupSeconds: 300, CommandSeconds: 30, QuitSeconds: 120}
}

// Owned reports whether the run launches and stops the server.
func (s *Server) Owned() bool { return s.Mode == Owned }

// Argument is the value after a flag such as "-world", in any case.
func (s *Server) Argument(flag string) string {
	if values := s.after(flag); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// after lists what follows each occurrence of flag.
func (s *Server) after(flag string) []string {
	var values []string
	for i, argument := range s.Arguments {
		if strings.EqualFold(argument, flag) {
			values = append(values, strings.Join(s.Arguments[i+1:min(i+2, len(s.Arguments))], ""))
		}
	}
	return values
}

// Expand gives the arguments and the environment of a launch: {runtime} is the
// profile, {world} the copy of the save folder, and {port} ValheimCLI's port.
func (s *Server) Expand(runtime, world string) (arguments []string, environment map[string]string) {
	replacer := strings.NewReplacer("{runtime}", runtime, "{world}", world, "{port}", strconv.Itoa(s.Port))
	for _, argument := range s.Arguments {
		arguments = append(arguments, replacer.Replace(argument))
	}
	environment = map[string]string{}
	for name, value := range s.Environment {
		environment[name] = replacer.Replace(value)
	}
	return arguments, environment
}

// Clone is a copy that shares nothing with s.
func (s *Server) Clone() *Server {
	d := *s
	d.Pins = maps.Clone(s.Pins)
	d.Runtime.SHA256 = maps.Clone(s.Runtime.SHA256)
	d.RuntimePins = clonePointer(s.RuntimePins)
	d.World.SHA256 = maps.Clone(s.World.SHA256)
	d.Arguments = slices.Clone(s.Arguments)
	d.Environment = maps.Clone(s.Environment)
	d.LogScan = maps.Clone(s.LogScan)
	for name, rule := range d.LogScan {
		rule.Expected = slices.Clone(rule.Expected)
		d.LogScan[name] = rule
	}
	d.Extra = cloneValue(s.Extra).(decode.Object)
	return &d
}

func cloneValue(value any) any {
	switch v := value.(type) {
	case decode.Object:
		v = slices.Clone(v)
		for i := range v {
			v[i].Value = cloneValue(v[i].Value)
		}
		return v
	case []any:
		v = slices.Clone(v)
		for i := range v {
			v[i] = cloneValue(v[i])
		}
		return v
	}
	return value
}

// Validate reports every problem of the plan.
func (s *Server) Validate() error {
	var found problems
	switch s.Mode {
	case Owned:
		s.checkOwned(&found)
	case Attach:
		found.exclude("belongs to the operator who launches an attached server",
			given{"runtime", isSet(s.Runtime)}, given{"runtime_pins", s.RuntimePins != nil}, given{"world", isSet(s.World)},
			given{"executable", s.Executable != ""}, given{"arguments", len(s.Arguments) > 0}, given{"environment", len(s.Environment) > 0})
		found.refuse(s.Host == "" || splits(s.Host), "host", "must be one host name or address", "leave it out for "+loopback)
		found.refuse(s.Pins.Get(WorldUIDKey) == "", "pins", "an attached server must pin its world", "add worlduid, which cli_world prints as uid")
	default:
		found.refuse(true, "mode", "Server mode is owned or attach.", "leave it out to have the run launch the server")
	}
	checkPort(&found, s.Port)
	found.add("pins", s.Pins.Validate())
	_, err := logs.Compile(s.LogScan)
	found.add("log_scan", err)
	found.within("startup_seconds", s.StartupSeconds, 1, 3600)
	found.within("command_seconds", s.CommandSeconds, 1, 120)
	found.within("quit_seconds", s.QuitSeconds, 0, 1800)
	return found.err()
}

// playersPort is the port of the servers that people play on.
const playersPort = 2456

func (s *Server) checkOwned(found *problems) {
	found.refuse(!isLocal(s.Host), "host", "an owned server runs on this machine", "leave it out for "+loopback)
	found.add("runtime", checkPinnedDirectory(s.Runtime))
	found.add("world", checkPinnedDirectory(s.World))
	if s.RuntimePins != nil {
		found.add("runtime_pins", s.RuntimePins.Validate())
	}
	for _, flag := range []string{"-batchmode", "-nographics"} {
		found.refuse(s.after(flag) == nil, "arguments", "a dedicated server needs "+flag, "add it")
	}
	found.refuse(!slices.Equal(s.after("-savedir"), []string{"{world}"}), "arguments", "need exactly one -savedir {world}, or the server would write to your own saves",
		`give "-savedir", "{world}" once`)
	found.add("arguments", CheckArguments(machine.Server, s.Arguments))
	ports := s.after("-port")
	port, _ := strconv.Atoi(s.Argument("-port"))
	found.refuse(len(ports) > 0 && (port < 1 || port > 65535), "arguments", "-port needs a port number after it", `give, say, "-port", "2486"`)
	found.refuse(s.Crossplay && (len(ports) != 1 || port == playersPort), "crossplay", "needs exactly one -port among the arguments, and not 2456, whose lobby may be a real server's",
		`give, say, "-port", "2486"`)
	found.add("environment", CheckEnvironment(machine.Server, s.Environment))
	for _, key := range slices.Sorted(maps.Keys(s.Pins.Plugins())) {
		found.refuse(s.Pins[key] == Absent, "pins: "+key, "an owned server pins only what it loads", "remove it; strict pins already refuse any other plugin")
	}
}
