package machine

import (
	"context"
	"path/filepath"
)

// Preferences says where Unity keeps the game's PlayerPrefs: its settings, and
// the character and world that its menu remembers.
type Preferences struct {
	Files []string
	Store PreferenceStore // nil where they are files
	// PlayerLog is the Unity log of a game that the user starts. No game of vtlua's writes it.
	PlayerLog string
}

// PreferenceStore is the system's own database of settings.
type PreferenceStore interface {
	// Export is all of the game's entries, and nil when there are none. Equal entries give equal bytes.
	Export(ctx context.Context) ([]byte, error)
	// Import makes the entries exactly what Export gave.
	Import(ctx context.Context, exported []byte) error
}

func usualPreferences(system OS, home, userData string) Preferences {
	p := Preferences{Store: systemPreferences(), PlayerLog: filepath.Join(userData, "Player.log")}
	switch system {
	case Linux:
		// Under BepInEx they are opened before Unity knows the company and the product.
		p.Files = []string{filepath.Join(userData, "prefs"), filepath.Join(userData, "..", "..", "unknown", "unknown", "prefs")}
	case MacOS:
		p.PlayerLog = filepath.Join(home, "Library/Logs/IronGate/Valheim/Player.log")
	}
	return p
}
