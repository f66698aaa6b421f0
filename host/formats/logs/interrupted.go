package logs

import (
	"context"
	"regexp"
	"strings"

	"vtlua/host/base/fault"
)

// loadingFrame is the frame, patched or not, of a method that runs once on the way to the menu or a world.
var loadingFrame = regexp.MustCompile(`(?:^|[ <])(FejdStartup|Game|ZNet|ZNetScene|ZoneSystem|ObjectDB|DungeonDB)(?:\.|::?|[+/]<)(Awake|Start|GenerateLocations\w*)\b`)

// AwaitInterruptedLoading waits for an exception that ends one of those methods
// and that the rules do not excuse. The game may still get there, so the error
// is for when it does not. It returns nil once ctx is done.
func (f *Follower) AwaitInterruptedLoading(ctx context.Context, from Position, rules *Rules) (failure *fault.Error) {
	record := 0 // the line of the last header
	_, _ = f.Wait(ctx, from, func(line Line) bool {
		if strings.HasPrefix(line.Text, "[") {
			record = line.Next.Line
		} else if frame := loadingFrame.FindStringSubmatch(line.Text); frame != nil && record > 0 {
			if found := firstFrom(f.failures(ctx, rules, line), record); found.Text != "" {
				failure = fault.From(f.startFailure(found, "an exception of %s ended "+frame[1]+"."+frame[2]+", and the game has not got further since",
					"repair that mod, or leave it out; if the game is only slow, excuse the exception in log_scan"))
			}
			record = 0
		}
		return failure != nil
	})
	return failure
}
