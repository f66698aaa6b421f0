package logs

import (
	"bytes"
	"math"
)

// Shutdown is what Unity's log says of a game that was asked to quit. BepInEx's
// log cannot say it, because BepInEx does not flush as the game quits.
type Shutdown struct {
	// Began is set only in a world: at the menu the game logs no such line.
	Began bool
	// Finished comes from SteamManager.OnDestroy, on a client and on a server.
	// Unity calls it only after Game.OnApplicationQuit has saved and returned.
	Finished bool
	// SaveError is the line of a world save that threw. The game catches that
	// exception, and quits as if all were well.
	SaveError string
}

// ReadShutdown reads a copy of Unity's log from where it stood when the game
// was asked to quit. Earlier lines do not count: a second SteamManager logs the
// same line when it destroys itself. A log that cannot be read shows nothing.
func ReadShutdown(path string, asked Position) (s Shutdown) {
	opened, err := openShared(path)
	if err != nil {
		return s
	}
	defer opened.Close()
	_ = eachLine(opened, asked.In(path), math.MaxInt64, func(line []byte, _ Position) bool {
		switch {
		case bytes.HasSuffix(line, []byte(": Game - OnApplicationQuit")):
			s.Began = true
		case bytes.HasSuffix(line, []byte(": Steam manager on destroy")):
			s.Finished = true
		case bytes.Contains(line, []byte(": Error saving world!")):
			s.SaveError = quote(line)
		}
		return true
	})
	return s
}
