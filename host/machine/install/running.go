package install

import (
	"context"
	"errors"
	"slices"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/machine"
)

// CheckRunning refuses a client that already runs when this run needs one, and
// any game that runs from dir, the folder about to be launched or changed. The
// run's own processes are passed as ours.
func CheckRunning(ctx context.Context, m *machine.Machine, needsClient bool, dir string, ours ...int) error {
	games, err := m.Host.Games(ctx)
	problems := []error{err}
	for _, game := range games {
		switch {
		case slices.Contains(ours, game.PID):
		case dir != "" && files.Inside(game.Executable, dir):
			problems = append(problems, fault.Refuse(dir, "a Valheim %s (PID %d) already runs from this folder", game.Role.Title(), game.PID).WithFix("quit it first"))
		case needsClient && game.Role == machine.Client:
			problems = append(problems, fault.Refuse("", "a Valheim client is already running (PID %d, %s), and would share its saves and Steam account with the test's", game.PID, game.Executable).
				WithFix("quit it, or attach to it with `vtlua repl --port N`"))
		}
	}
	return errors.Join(problems...)
}
