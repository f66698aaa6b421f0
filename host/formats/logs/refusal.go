package logs

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"vtlua/host/base/fault"
)

// refusalReason is how Jotunn, ServerSync and the game say why a player may not join.
var refusalReason = regexp.MustCompile(anyOf(
	`is not installed on the (?:server|client)\.`, `Missing mod on client: `, `Client loaded additional mod: `, `Mod version mismatch `,
	` may not be higher than version `, ` needs to be at least version `, `Disconnect: The client .* doesn't have the correct `,
	`Peer .*has incompatible version`,
))

const maxReasons = 10

// FlushWait is long enough for a line to appear: BepInEx writes its log every two seconds.
const FlushWait = 2500 * time.Millisecond

// Refusal finds in the logs of a client and its server why a join was refused.
// The game's status says only "ErrorVersion", whichever mod objected.
type Refusal struct{ logs []watchedLog }

type watchedLog struct {
	*Follower
	game string
	from Position
}

// Watch adds a game's logs, before the join. It passes over a nil one.
func (r *Refusal) Watch(game string, logs ...*Follower) {
	for _, log := range logs {
		if log != nil {
			r.logs = append(r.logs, watchedLog{log, game, log.End()})
		}
	}
}

// Explain adds the logged reasons to the error of a join that was refused.
func (r *Refusal) Explain(ctx context.Context, err error) error {
	var refused *fault.Error
	if !errors.As(err, &refused) || refused.Data["status"] == nil {
		return err
	}
	if refused.Data["status"] == "ErrorVersion" {
		r.await(ctx)
	}
	explained := *refused
	var reasons []string
	for _, log := range r.logs {
		lines, _ := log.Lines(log.from, log.End()) // the refusal stands without a reason
		for _, line := range lines {
			reason := "the " + log.game + " logged: " + quote(message([]byte(line.Text)))
			if isReason(line) && len(reasons) < maxReasons && !slices.Contains(reasons, reason) {
				reasons = append(reasons, reason)
			}
		}
	}
	explained.Message = strings.Join(append([]string{refused.Message}, reasons...), "\n    ")
	return &explained
}

func isReason(line Line) bool {
	_, _, echo := Echo(line.Text)
	return !echo && refusalReason.MatchString(line.Text)
}

// await returns once any log has a reason, or has had the time to get one.
func (r *Refusal) await(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, FlushWait)
	defer cancel()
	ended := make(chan error, len(r.logs))
	for _, log := range r.logs {
		go func() {
			_, err := log.Wait(ctx, log.from, isReason)
			ended <- err
		}()
	}
	for range r.logs {
		if <-ended == nil {
			cancel()
		}
	}
}
