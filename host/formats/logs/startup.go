package logs

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"vtlua/host/base/fault"
)

// linesBeforeFailure usually name the plugin that was loading.
const linesBeforeFailure = 5

// bridgeFailed starts the line of a failure that concerns only the tests that use vt.clr.
const bridgeFailed = "[Error  :   BepInEx] Error loading [vtlua bridge "

type startupLine struct {
	line       *regexp.Regexp
	clientOnly bool
	late       bool   // it counts even after the listening line
	cause, fix string // both "" for the line that says all is well
}

// startupLines has the failures first, so that they win. A mod's own exception is
// not among them: the game goes on, and the scan judges it by the project's rules.
var startupLines = sync.OnceValue(func() []startupLine {
	re := regexp.MustCompile
	return []startupLine{
		{line: re(`^\[(?:Warning|Error|Fatal) *: *BepInEx\] (?:Could not load|Error loading) \[`), late: true,
			cause: "BepInEx could not load a plugin", fix: "add or update what the line names, or leave that plugin out"},
		{line: re(`^\[(?:Error|Fatal) *:[^\]]*\] CLI core \S+ is not ready\.`),
			cause: "ValheimCLI did not start", fix: "store its current build with `vtlua setup --cli`, and leave out any Valheim.Cli.*.dll"},
		{line: re(`^\[Error *: *valheimCLI\] Server error: `),
			cause: "ValheimCLI could not open its port", fix: "close the program that holds the port, or choose another port"},
		{line: re(`\[Steamworks\.NET\] SteamAPI_Init\(\) failed`), clientOnly: true, late: true,
			cause: "the game could not reach Steam", fix: "start Steam as this user, and sign in to an account that owns Valheim"},
		{line: re(`Command server listening on \S+:\d+`)},
	}
})

// Listening waits until ValheimCLI says that it listens, and returns that line.
// A line that shows that the start has failed ends the wait with an error of
// kind Refused, which quotes it after the five lines before it.
func (f *Follower) Listening(ctx context.Context, client bool) (Line, error) {
	line, failure, err := f.awaitStartupLine(ctx, client, false)
	return line, cmp.Or(failure, err)
}

// AwaitStartFailure waits for a failure that counts until the game is up, and returns it
// as Listening does. It returns nil once ctx is done.
func (f *Follower) AwaitStartFailure(ctx context.Context, client bool) error {
	_, failure, _ := f.awaitStartupLine(ctx, client, true)
	return failure
}

func (f *Follower) awaitStartupLine(ctx context.Context, client, lateOnly bool) (_ Line, failure, _ error) {
	var recent []string
	var seen startupLine
	var plugins pluginStart
	line, err := f.Wait(ctx, Position{}, func(line Line) bool {
		recent = lastOf(append(recent, quote([]byte(line.Text))), linesBeforeFailure+1)
		if _, _, echo := Echo(line.Text); echo || strings.HasPrefix(line.Text, bridgeFailed) {
			return false
		}
		for _, seen = range startupLines() {
			if (client || !seen.clientOnly) && (seen.late || !lateOnly) && seen.line.MatchString(line.Text) {
				return true
			}
		}
		failure = plugins.read(ctx, f, line)
		return failure != nil
	})
	if failure != nil {
		return Line{}, failure, nil
	}
	if err != nil || seen.cause == "" {
		return line, nil, err
	}
	failure = fault.New(fault.Refused, "%s:\n    %s", seen.cause, strings.Join(recent, "\n    ")).WithFix("%s", seen.fix)
	return Line{}, fault.At(fmt.Sprintf("%s:%d", f.Path(), line.Next.Line), failure), nil
}
