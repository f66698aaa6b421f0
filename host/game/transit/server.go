package transit

import (
	"context"
	"regexp"
	"strings"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/config/spec"
	"vtlua/host/formats/logs"
	"vtlua/host/game/console"
	"vtlua/host/game/wire"
)

// Progress hears how far the world's generation is, from 0 to 1.
type Progress func(fraction float64)

// AwaitServer waits until a dedicated server takes players: its socket opens
// only after the world's locations are generated.
func AwaitServer(ctx context.Context, a *console.Actor, limit time.Duration, progress Progress) error {
	return awaitGenerated(ctx, a, limit, progress, func(context.Context) error { return nil })
}

// awaitGenerated reads only STATUS, which needs no game thread, and calls
// inspect whenever the thread is free. The generation does not count against limit.
func awaitGenerated(ctx context.Context, a *console.Actor, limit time.Duration, progress Progress, inspect func(context.Context) error) error {
	began := time.Now()
	last, generating := began, time.Duration(0)
	return a.Poll(ctx, pollInterval, func(ctx context.Context) error {
		status, err := a.Status(ctx)
		if err != nil || status.True("locationsGenerated") && !status.True("shuttingDown") && (status.True("listening") || !a.Dedicated()) {
			return err
		}
		stalled, err := a.Stalled(status)
		if err != nil {
			return err
		}
		busy := stalled || status["phase"] == "generating_locations"
		if busy {
			generating += time.Since(last)
		}
		if last = time.Now(); status["phase"] == "generating_locations" {
			fraction, _ := status.Number("locationProgress")
			progress(fraction)
		}
		switch {
		case generating > console.LongestStall:
			return fault.New(fault.Timeout, "the %s did not generate its world within %v", a.Name(), console.LongestStall)
		case time.Since(began)-generating > limit:
			return fault.New(fault.Timeout, "the %s did not open its world within %v s: its phase is %s", a.Name(), limit.Round(time.Second).Seconds(), status["phase"])
		case !busy:
			if err := inspect(ctx); err != nil {
				return err
			}
		}
		return fault.New(fault.Incomplete, "its phase is %s", status["phase"])
	})
}

// Saved is a save that the game has confirmed.
type Saved struct {
	WorldUID     string
	Number       int
	Milliseconds int
}

// Save saves the pinned world of a dedicated server or a host, once.
func Save(ctx context.Context, a *console.Actor, limit int) (Saved, error) {
	timeout := console.Timeout(spec.Seconds(limit + 10))
	if a.Dedicated() {
		line, err := a.Line(ctx, "OK: SAVE ", "cli_save", limit, timeout)
		fields := wire.ParseFields(line)
		number, _ := fields.Number("saveNumber")
		ms, _ := fields.Number("ms")
		return Saved{a.World(), int(number), int(ms)}, err
	}
	state, err := read(ctx, a)
	if err != nil {
		return Saved{}, err
	}
	if !state.Server || !state.WorldReady {
		return Saved{}, fault.New(fault.Refused, "the client hosts no world, so it cannot save one").WithFix("call :save() on the server")
	}
	data, err := a.Invoke(ctx, saveCapability, limit, timeout)
	if err != nil {
		return Saved{}, err
	}
	var result struct {
		WorldUID                    string
		Saved                       bool
		Before, After, Milliseconds int
	}
	if err := console.Decode(data, "session-save", &result); err != nil {
		return Saved{}, err
	}
	if !result.Saved || result.Before == result.After || result.WorldUID != a.World() {
		return Saved{}, fault.New(fault.Refused, "the host did not confirm a new save of the world %s: %s", a.World(), data)
	}
	return Saved{result.WorldUID, result.After, result.Milliseconds}, nil
}

func identity(ctx context.Context, a *console.Actor) (wire.Fields, error) {
	line, err := a.Line(ctx, "OK: steamId=", "cli_multiplayer_identity")
	return wire.ParseFields(line), err
}

func isSteamID(id string) bool { return len(id) == 17 && strings.Trim(id, "0123456789") == "" }

// HostID is the Steam id by which a hosting client is joined.
func HostID(ctx context.Context, host *console.Actor) (string, error) {
	id, err := identity(ctx, host)
	switch {
	case err != nil:
		return "", err
	case !id.True("isServer") || !id.True("isOpenServer"):
		return "", fault.New(fault.Refused, "the %s hosts no open world to join", host.Name()).WithFix("call :host() on it first")
	case id["backend"] != "Steamworks":
		return "", fault.New(fault.Refused, "a crossplay host is not joined by its Steam identity").WithFix("host without crossplay")
	case !isSteamID(id["steamId"]):
		return "", fault.New(fault.Refused, "the host has no Steam id").WithFix("sign in to Steam on the host")
	}
	return id["steamId"], nil
}

// Lobby is the id by which a crossplay server is joined. Only its log has it,
// and each boot opens a new lobby.
func Lobby(ctx context.Context, server *console.Actor, log *logs.Follower, limit time.Duration) (string, error) {
	id, err := identity(ctx, server)
	switch {
	case err != nil:
		return "", err
	case !id.True("isServer") || id["backend"] != "PlayFab":
		return "", fault.New(fault.Refused, "the %s is no crossplay server", server.Name()).WithFix("set crossplay in the server's plan too")
	case log == nil:
		return "", fault.New(fault.Refused, "a crossplay lobby is named only in the server's log, which cannot be read from here").WithFix("use an owned server")
	}
	event := regexp.MustCompile(`Created PlayFab lobby with ID "[^"]*", ConnectionString "[^"]*" and owned by "([^"]+)"|Failed to login server to PlayFab backend|DLL Not Found: .*crossplay`)
	ctx, cancel := console.Within(ctx, limit, "the server opened no crossplay lobby")
	defer cancel()
	ctx, release := server.Bind(ctx)
	defer release()
	line, err := log.Wait(ctx, log.Start(), func(line logs.Line) bool { return event.MatchString(line.Text) })
	if ctx.Err() != nil && err != nil {
		return "", server.Ended(ctx)
	} else if err != nil {
		return "", err
	}
	switch owner, known := event.FindStringSubmatch(line.Text)[1], id["playFabId"]; {
	case owner == "":
		return "", fault.New(fault.Refused, "the server could not open a crossplay lobby: %s", line.Text).
			WithFix("crossplay needs the internet and the game's Party library; on Linux also libpulse0 and libpulse-mainloop-glib0")
	case owner != known && known != "" && !strings.HasPrefix(known, "unavailable"):
		return "", fault.New(fault.Refused, "the lobby in the server's log is not owned by the server's PlayFab id")
	default:
		return owner, nil
	}
}
