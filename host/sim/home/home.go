// Package home is what the processes of one simulated machine share through its
// folder: which games run, how often each role has booted, and who can be joined.
package home

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gofrs/flock"

	"vtlua/host/machine"
)

// The variables through which a game learns how to simulate.
const (
	ScriptVariable  = "VTLUA_SIM_SCRIPT"
	TimingVariable  = "VTLUA_SIM_TIMING"
	FaultsVariable  = "VTLUA_SIM_FAULTS"
	RecordVariable  = "VTLUA_SIM_RECORD"
	ObjectsVariable = "VTLUA_SIM_OBJECTS"
	RunVariable     = "VTLUA_SIM_RUN"
	PlayVariable    = "VTLUA_SIM_PLAY" // "character/world": what the operator picks in the menu
)

// Home is the folder of a simulated machine.
type Home string

const sparesDir = "machines"

// Spare is the nth further machine on the network of h, from 1.
func (h Home) Spare(n int) Home { return Home(filepath.Join(string(h), sparesDir, strconv.Itoa(n+1))) }

// first is the machine whose folder holds what all on its network share.
func (h Home) first() Home {
	if parent := filepath.Dir(string(h)); filepath.Base(parent) == sparesDir && h.Number() > 1 {
		return Home(filepath.Dir(parent))
	}
	return h
}

// Number is 1 for the first machine, 2 for its first spare, and so on.
func (h Home) Number() int {
	n, _ := strconv.Atoi(filepath.Base(string(h)))
	return max(n, 1)
}

// SteamID is that of the account which is signed in on the machine.
func (h Home) SteamID() string { return fmt.Sprintf("7656119%010d", crc32.ChecksumIEEE([]byte(h))) }

// UserData is the game's user folder.
func (h Home) UserData() string { return filepath.Join(string(h), "user", "IronGate", "Valheim") }

// Preferences is the file of Unity's PlayerPrefs. Under BepInEx it is opened
// before Unity knows the company and the product.
func (h Home) Preferences(modded bool) string {
	if modded {
		return filepath.Join(string(h), "user", "unknown", "unknown", "prefs")
	}
	return filepath.Join(h.UserData(), "prefs")
}

// Steam is Steam's root.
func (h Home) Steam() string { return filepath.Join(string(h), "Steam") }

// Cloud is the folder of the user's Steam Cloud saves.
func (h Home) Cloud() string {
	return filepath.Join(h.Steam(), "userdata", "10001", "892970", "remote")
}

// Install is the folder in which Steam keeps a role's game.
func (h Home) Install(role machine.Role) string {
	name := map[machine.Role]string{machine.Client: "Valheim", machine.Server: "Valheim dedicated server"}[role]
	return filepath.Join(h.Steam(), "steamapps", "common", name)
}

func (h Home) file(kind, name string) string {
	dir := filepath.Join(string(h), "state", kind)
	_ = os.MkdirAll(dir, 0o755) // a failure shows when the file is opened
	return filepath.Join(dir, url.QueryEscape(name))
}

// Register lists this process as a running game for as long as it lives: the
// system drops its lock however it ends.
func (h Home) Register(role machine.Role, executable string) (unregister func(), err error) {
	path := h.file("running", strconv.Itoa(os.Getpid()))
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	text, _ := json.Marshal(machine.Game{PID: os.Getpid(), Role: role, Executable: executable})
	return func() {
		_ = os.Remove(path + ".json")
		_ = lock.Unlock()
		_ = os.Remove(path + ".lock")
	}, os.WriteFile(path+".json", text, 0o644)
}

// Games lists the registered games that still run.
func (h Home) Games() ([]machine.Game, error) {
	dir := h.file("running", "")
	entries, err := os.ReadDir(dir)
	var games []machine.Game
	for _, entry := range entries {
		pid, ok := strings.CutSuffix(entry.Name(), ".json")
		if !ok {
			continue
		}
		lock := flock.New(filepath.Join(dir, pid+".lock"), flock.SetFlag(os.O_RDONLY))
		free, err := lock.TryRLock()
		_ = lock.Close()
		if free || err != nil {
			continue
		}
		var game machine.Game
		if text, err := os.ReadFile(filepath.Join(dir, entry.Name())); err == nil && json.Unmarshal(text, &game) == nil {
			games = append(games, game)
		}
	}
	return games, err
}

// NextBoot counts the boots of one role in one run of vtlua, from 1.
func (h Home) NextBoot(run string, role machine.Role) (int, error) {
	for boot := 1; ; boot++ {
		err := os.Mkdir(h.file("boots", fmt.Sprint(run, "-", role, "-", boot)), 0o755)
		if !errors.Is(err, fs.ErrExist) {
			return boot, err
		}
	}
}

// Publish says at which loopback address a game port, a lobby or a Steam user
// is reached. A killed game's entry lingers, as its lobby does.
func (h Home) Publish(name, address string) error {
	return os.WriteFile(h.first().file("network", name), []byte(address), 0o644)
}

// Withdraw undoes Publish.
func (h Home) Withdraw(name string) { _ = os.Remove(h.first().file("network", name)) }

// Lookup finds what Publish was given.
func (h Home) Lookup(name string) (string, error) {
	address, err := os.ReadFile(h.first().file("network", name))
	return string(address), err
}
