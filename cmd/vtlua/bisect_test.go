package main

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"vtlua/host/formats/logs"
	"vtlua/internal/fixture"
)

func TestAnInterruptedBisectSaysWhatItHasRuledOut(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	fixture.Write(t, s.Dir, fixture.Files{
		"vtlua.lua": `return { mod = os.getenv("MARKER") .. "/builds/candidate/Marker.dll", sessions = { default = { server = {} } } }`,
		"a_spec.lua": `local game = require("vt.session").use()
it("has no library", function()
  if io.open("out/boot-4/result.json") then game.server:exec("help"); require("vt").sleep(600) end
  for _, plugin in ipairs(game.server:plugins()) do assert.not_equal("test.library", plugin.guid) end
end)`})
	args := []string{"bisect", "--sim", "--output", "out", "a_spec.lua"}
	for _, name := range []string{"Plain", "Library", "Typical", "Namesake", "ServerOnly"} {
		args = append(args, "--with", inRepo("testdata/dll/"+name+".dll"))
	}
	fixture.Must(t, s.remember())
	record, cmd := logs.Follow(filepath.Join(s.Dir, "record")), s.command(t.Context(), args...)
	defer record.Close()
	var output bytes.Buffer
	cmd.Stdout = &output
	inOwnTerminal(cmd)
	fixture.Must(t, cmd.Start())
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	_, err := record.Wait(ctx, record.Start(), func(line logs.Line) bool { return strings.HasPrefix(line.Text, "server 4 command") })
	fixture.Must(t, pressCtrlC(cmd))
	_ = cmd.Wait() // the exit code says it all
	var answer struct{ Culprits, Suspects, RuledOut []string }
	text, _ := os.ReadFile(filepath.Join(s.Dir, "out", "bisect.json"))
	if err != nil || json.Unmarshal(text, &answer) != nil || cmd.ProcessState.ExitCode() != 3 || len(answer.Culprits) > 0 ||
		!slices.Contains(answer.Suspects, "test.library") || !slices.Contains(answer.RuledOut, "test.serveronly") ||
		!strings.Contains(output.String(), "ruled out, since it fails without them: ") {
		t.Errorf("%v, %v\n%s\n%s", err, cmd.ProcessState, text, &output)
	}
	fixture.Must(t, s.untouched())
}
