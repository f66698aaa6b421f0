package machine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
)

const environmentsFile = "environments.json"

// inventory is an environments.json. vtlua reads ValheimTesting's files as they
// are, so it accepts fields that it has no use for.
type inventory struct {
	Hosts          map[string]inventoryHost
	Environments   []entry
	LeaseHost      string
	LeaseDirectory decode.Path
}

type inventoryHost struct {
	Kind     string
	Platform OS
	Shell    string
	Lock     decode.Path
	Address  string
	Remote   decode.Object `decode:"*"`
}

type entry struct {
	Name                            string
	Roles                           []Role
	Host                            string
	Install, Runtime                decode.Path
	CLIPort, GamePort, LocalCLIPort int
	Architecture                    string
	LoaderPackage                   decode.Path
}

// listed is what environments.json says about the role: its first entry, the
// one that Overrides names, or the one with the given install. Without a file
// it says nothing.
//
// The file describes the author's own computer. Any other Machine passes over
// the entries that it cannot run, and then detects what is missing.
func (m *Machine) listed(ctx context.Context, role Role, install string) (Environment, error) {
	if r := m.Overrides.Remote; r != nil {
		return m.given(ctx, r)
	}
	inv, path, err := m.inventory()
	if err != nil {
		return Environment{}, err
	}
	name := m.Overrides.Environment
	ours := inv.Environments
	if !m.local {
		ours = slices.DeleteFunc(slices.Clone(ours), func(e entry) bool { return m.foreign(ctx, inv.Hosts[e.Host], e) })
	}
	describesUs := len(ours) == len(inv.Environments)
	ours = slices.DeleteFunc(ours, func(e entry) bool {
		return e.Roles[0] != role || name != "" && e.Name != name || install != "" && inv.Hosts[e.Host].remote()
	})
	switch {
	case len(ours) > 0:
		same := slices.IndexFunc(ours, func(e entry) bool {
			return e.Install != "" && files.Resolved(string(e.Install)) == files.Resolved(install)
		})
		e := ours[max(same, 0)]
		if install != "" && same < 0 && e.Install != "" {
			e.Install, e.Runtime = "", "" // chosen for the other install's volume
		}
		env, err := m.resolve(e, inv.Hosts[e.Host], filepath.Dir(path))
		return env, fault.At(path, fault.At(e.Name, err))
	case describesUs && name != "":
		return Environment{}, fault.At(path, fault.New(fault.Refused, "lists no %s environment named %s", role, name).WithFix("add it, or name one that is listed"))
	case describesUs && len(inv.Environments) > 0 && install == "":
		return Environment{}, fault.At(path, fault.New(fault.Refused, "lists no %s environment", role).
			WithFix(`add {"name": "%[1]s", "roles": ["%[1]s"]}, or name the install with %s DIR`, role, role.Flag()))
	}
	return Environment{}, nil
}

// inventory is empty without a file.
func (m *Machine) inventory() (inv inventory, path string, err error) {
	path = filepath.Join(m.Overrides.EnvironmentsDir, environmentsFile)
	if m.Overrides.EnvironmentsDir != "" {
		if inv, err = readInventory(path); errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
	}
	return inv, path, err
}

func (h inventoryHost) remote() bool { return h.Kind != "" && h.Kind != "local" }

func (m *Machine) foreign(ctx context.Context, host inventoryHost, e entry) bool {
	return !host.remote() && (m.misfit(e, host) != nil || e.Install != "" && m.Host.Admit(ctx, string(e.Install)) != nil)
}

// misfit refuses an entry that was written for another system.
func (m *Machine) misfit(e entry, host inventoryHost) error {
	var found fault.Problems
	const fix = "keep an environments.json for each computer, out of version control"
	found.Refuse(host.Platform != "" && host.Platform != m.OS, "host", fmt.Sprintf("%s is a %s host, and this machine runs %s", e.Host, host.Platform.Title(), m.OS.Title()), fix)
	for _, path := range []decode.Path{e.Install, e.Runtime} {
		found.Refuse(path != "" && !filepath.IsAbs(string(path)), "", fmt.Sprintf("%s is a path of another system", path), fix)
	}
	found.Refuse(e.Architecture == ARM64 && m.OS != MacOS, "architecture", fmt.Sprintf("a %s client is x64 only", m.OS.Title()), "leave it out")
	return found.Err()
}

func (m *Machine) resolve(e entry, host inventoryHost, dir string) (Environment, error) {
	if host.remote() {
		return Environment{}, fault.New(fault.Refused, "is on the %s host %s, where only a project's sessions can run", host.Kind, e.Host).
			WithFix("run vtlua on that host, or list a local environment first")
	}
	env := Environment{Name: e.Name, Install: e.Install.In(dir), Runtime: e.Runtime.In(dir), CLIPort: e.CLIPort, GamePort: e.GamePort, Architecture: e.Architecture}
	err := m.misfit(e, host)
	if err == nil && e.LoaderPackage != "" {
		if env.Loader, err = verifiedPackage(e.LoaderPackage.In(dir)); err != nil {
			err = fault.At("loaderPackage", err)
		}
	}
	return env, err
}

func readInventory(path string) (inventory, error) {
	var inv inventory
	text, err := decode.TextFile(path)
	if err != nil {
		return inv, err
	}
	// hujson recurses without a limit. What it cannot read, the strict reader explains.
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) < maxBrackets {
		if standard, err := hujson.Standardize(append(slices.Clone(text), '\n')); err == nil {
			text = standard
		} else {
			return inv, fault.At(path, syntaxError(err))
		}
	}
	value, err := decode.JSON(text)
	if err == nil {
		err = decode.Into(value, &inv)
	}
	if err == nil {
		err = inv.validate()
	}
	return inv, fault.At(path, err)
}

const maxBrackets = 10000

func syntaxError(err error) error {
	failure := fault.New(fault.Invalid, "not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	if strings.Contains(failure.Message, `\`) {
		return failure.WithFix(`a backslash starts an escape in JSON: write a path as "C:/Games/Valheim", or double each backslash`)
	}
	return failure
}

const nameFix = "use letters, digits, _, . and -, starting with a letter or digit"

func isName(name string) bool {
	const alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	return name != "" && strings.Contains(alphanumeric, name[:1]) && strings.Trim(name, alphanumeric+"_.-") == ""
}

func (inv inventory) validate() error {
	var found fault.Problems
	for _, name := range slices.Sorted(maps.Keys(inv.Hosts)) {
		found.Refuse(!isName(name), "hosts", fmt.Sprintf("%q is not a name", name), nameFix)
		found = append(found, fault.At("hosts."+name, inv.Hosts[name].validate()))
	}
	found.Refuse(len(inv.Environments) == 0, "environments", "lists no environment", "list one, or remove the file")
	seen := map[string]bool{}
	for i, e := range inv.Environments {
		at := fmt.Sprintf("environments[%d]", i+1)
		_, listed := inv.Hosts[e.Host]
		found.Refuse(seen[strings.ToLower(e.Name)], at+": name", fmt.Sprintf("%s is listed twice", e.Name), "give each its own name")
		found.Refuse(e.Host != "" && !listed && (e.Host != "local" || len(inv.Hosts) > 0), at+": host", fmt.Sprintf("%s is not a listed host", e.Host), "add it to hosts, or leave it out for this machine")
		found = append(found, fault.At(at, e.validate()))
		seen[strings.ToLower(e.Name)] = true
	}
	return found.Err()
}

func (h inventoryHost) validate() error {
	var found fault.Problems
	for _, choice := range []struct {
		field, value string
		among        []string
	}{
		{"kind", h.Kind, []string{"local", "ssh", "container"}},
		{"platform", cmp.Or(string(h.Platform), "linux"), []string{"windows", "macos", "linux"}},
		{"shell", cmp.Or(h.Shell, "bash"), []string{"pwsh", "bash", "powershell"}},
	} {
		found.Refuse(!slices.Contains(choice.among, choice.value), choice.field, fmt.Sprintf("%q is not known", choice.value), "give one of "+strings.Join(choice.among, ", "))
	}
	found.Refuse(h.Address != "" && !isName(h.Address), "address", fmt.Sprintf("%q is no IPv4 address or host name", h.Address), "give it without a port")
	for _, unknown := range h.Remote {
		found.Refuse(!h.remote(), unknown.Key, "unknown field", "a local host has kind, platform, shell, lock and address")
	}
	return found.Err()
}

func (e entry) validate() error {
	var found fault.Problems
	client, server := slices.Equal(e.Roles, []Role{Client}), slices.Equal(e.Roles, []Role{Server})
	found.Refuse(!isName(e.Name), "name", fmt.Sprintf("%q is not a name", e.Name), nameFix)
	found.Refuse(!client && !server, "roles", `must be ["client"] or ["server"]`, "list a client and a server as two environments")
	const pathFix, portFix = "give it from the drive or root", "leave it out for any free port"
	found.Refuse(e.Install != "" && !IsFullPath(string(e.Install)), "install", "must be a full path", pathFix)
	found.Refuse(e.Runtime != "" && !IsFullPath(string(e.Runtime)), "runtime", "must be a full path", pathFix)
	found.Refuse(e.CLIPort != 0 && (e.CLIPort < 1024 || e.CLIPort > 65535), "cliPort", "must be 1024 to 65535", portFix)
	found.Refuse(e.GamePort != 0 && (e.GamePort < 1024 || e.GamePort > 65533), "gamePort", "must be 1024 to 65533", portFix)
	found.Refuse(client && e.GamePort != 0, "gamePort", "is for a server", "leave it out")
	found.Refuse(server && e.Architecture != "", "architecture", "is for a client; a server runs as the machine's own", "leave it out")
	return errors.Join(append(found, fault.At("architecture", CheckArchitecture(e.Architecture)))...)
}
