package logs

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"vtlua/host/base/fault"
)

const cliName = "valheimCLI"

// gameAwake is the frame of a patched method without which the game reaches neither its menu nor a world.
var gameAwake = regexp.MustCompile(`DMD<((?:FejdStartup|Game|ZNet|ZNetScene|ZoneSystem|ObjectDB)::Awake)>`)

// pluginStart follows BepInEx's log for the ways in which a mod leaves a game
// running that will never answer, so that the start need not wait for its deadline.
type pluginStart struct {
	cliLoading  int  // the line at which BepInEx began to load ValheimCLI, or 0
	cliStarted  bool // its Awake got as far as its server
	record      int  // the line of the last header
	prefixThrew bool // that record has a prefix among its frames
}

// read takes each line in turn, and returns the failure that it shows, if any.
func (s *pluginStart) read(ctx context.Context, f *Follower, line Line) error {
	if !strings.HasPrefix(filepath.Base(f.Path()), "LogOutput.log") {
		return nil // Unity's log may have copies of these lines, but lies far from the mods' DLLs
	}
	text, number := line.Text, line.Next.Line
	if strings.HasPrefix(text, "[") {
		s.record, s.prefixThrew = number, false
	}
	switch {
	case strings.HasPrefix(text, "[Info   :   BepInEx] Loading ["+cliName+" "):
		s.cliLoading = number
	case strings.HasPrefix(text, "[Info   :"+cliName+"] Command server "), strings.HasPrefix(text, "[Info   :"+cliName+"] "+cliName+" loaded"):
		s.cliStarted = true
	case text == "[Message:   BepInEx] Chainloader startup complete" && s.cliLoading > 0 && !s.cliStarted:
		return s.cliFailure(f, f.failures(ctx, line))
	case s.cliStarted && s.record == number && strings.Contains(text, "] UnpatchAll has been called - This will remove ALL"):
		return f.startFailure(firstFrom(f.failures(ctx, line), number), "%s removed every mod's Harmony patches, and ValheimCLI cannot answer without its own",
			"call UnpatchSelf() instead of UnpatchAll(), or leave that mod out")
	case s.record != number && strings.Contains(text, "Prefix"):
		s.prefixThrew = true
	case s.prefixThrew && gameAwake.MatchString(text):
		return f.startFailure(firstFrom(f.failures(ctx, line), s.record), "%s threw in a prefix of "+gameAwake.FindStringSubmatch(text)[1]+", so the game cannot start",
			"repair that patch, or leave that mod out")
	}
	return nil
}

// cliFailure explains an Awake of ValheimCLI that threw. Harmony keeps a patch
// that it could not apply, and fails on it again, in the same words, for
// whoever patches that method next.
func (s *pluginStart) cliFailure(f *Follower, failures []Finding) error {
	thrown := firstFrom(failures, s.cliLoading)
	if first := slices.IndexFunc(failures, func(other Finding) bool { return other.Text == thrown.Text }); first >= 0 {
		thrown = failures[first]
	}
	if thrown.Mod != "" && thrown.Mod != cliName {
		return f.startFailure(thrown, "%s kept ValheimCLI from starting", "repair that mod's patch, or leave the mod out; `vtlua compat` checks patches against the game")
	}
	thrown.Mod = "ValheimCLI"
	return f.startFailure(thrown, "%s failed as it loaded, and opened no port", "after a game update, store a newer build with `vtlua setup --cli`")
}

// failures are those of BepInEx's log up to a line, by the default rules.
func (f *Follower) failures(ctx context.Context, last Line) []Finding {
	return f.failuresIn(ctx, nil, Options{From: f.Start(), To: &last.Next})
}

// failuresIn are those of a part of the log, by the default rules if rules is nil.
func (f *Follower) failuresIn(ctx context.Context, rules *Rules, part Options) []Finding {
	if rules == nil {
		rules, _ = Compile(nil) // the built-in patterns compile
	}
	part.Mods = ModsIn(filepath.Dir(f.Path()))
	// The last read of a log comes after ctx has ended.
	result := rules.Scan(context.WithoutCancel(ctx), f.Path(), part)
	return slices.DeleteFunc(result.Findings, func(found Finding) bool { return found.Severity != Failure })
}

// firstFrom is the first finding at or after a line, or else an empty one at that line.
func firstFrom(findings []Finding, line int) Finding {
	if i := slices.IndexFunc(findings, func(found Finding) bool { return found.Line >= line }); i >= 0 {
		return findings[i]
	}
	return Finding{Line: line}
}

// startFailure quotes a finding under a sentence whose %s is its mod.
func (f *Follower) startFailure(found Finding, sentence, fix string) error {
	lines := []string{fmt.Sprintf(sentence, cmp.Or(found.Mod, "a mod"))}
	if found.Text != "" {
		lines = slices.Concat([]string{lines[0] + ":", found.Text}, found.Shown())
	}
	failure := fault.New(fault.Refused, "%s", strings.Join(lines, "\n    ")).WithFix("%s", fix)
	return fault.At(fmt.Sprintf("%s:%d", f.Path(), found.Line), failure)
}
