package process

import (
	"fmt"
	"slices"

	"vtlua/host/base/fault"
	"vtlua/host/formats/logs"
)

// CheckQuit judges a game that Stop has asked to quit. A crash or a hang can
// cost the final save, so it is an error unless the log shows that the game had
// finished shutting down. Unity itself can crash or hang after that, which only
// earns a note.
func CheckQuit(game string, code int, stopped Stopped, log logs.Shutdown) (note string, err error) {
	const sigint, sigterm, controlC = 130, 143, 0xC000013A
	const suspects = "read the end of its Unity log; look at mods' OnApplicationQuit and OnDestroy, and their patches of the save"
	var trouble string
	fix := suspects
	switch {
	case log.SaveError != "":
		return "", fault.New(fault.Exited, "the %s could not save the world as it quit: %s", game, log.SaveError).WithFix(suspects)
	case stopped.Outcome == Killed:
		trouble, fix = "hung", suspects+". For a server with a large world, raise quit_seconds"
	case !slices.Contains([]uint32{0, sigint, sigterm, controlC}, uint32(code)):
		trouble = "crashed"
	case log.Began && !log.Finished:
		trouble = "ended early"
	default:
		return "", nil
	}
	if log.Finished {
		return fmt.Sprintf("the %s %s after it had saved and shut down: %s", game, trouble, stopped.Detail), nil
	}
	return "", fault.New(fault.Exited, "the %s %s as it quit, before it had finished saving and shutting down: %s", game, trouble, stopped.Detail).WithFix("%s", fix)
}
