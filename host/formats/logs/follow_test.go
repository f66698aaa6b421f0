package logs

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"vtlua/host/base/fault"
)

// following gives a log that holds old, or whose folder does not exist yet.
func following(t *testing.T, old string) (f *Follower, path string) {
	path = filepath.Join(t.TempDir(), "profile é", "BepInEx", "LogOutput.log")
	if old != "" {
		add(t, path, old)
	}
	interval := rereadInterval
	if runtime.GOOS == "linux" {
		interval = time.Hour // events alone must do
	}
	f = follow(path, interval)
	t.Cleanup(f.Close)
	return f, path
}

func add(t *testing.T, path, text string) {
	t.Helper()
	_ = os.MkdirAll(filepath.Dir(path), 0o755)
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err == nil {
		_, err = file.WriteString(text)
		file.Close()
	}
	if err != nil {
		t.Error(err)
	}
}

func is(text string) func(Line) bool { return func(l Line) bool { return l.Text == text } }

func endedContext() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	cancel(fault.New(fault.Exited, "the game exited"))
	return ctx
}

func wantLines(t *testing.T, f *Follower, from Position, want ...string) {
	t.Helper()
	lines, err := f.Lines(from, f.End())
	var got []string
	for _, l := range lines {
		got = append(got, fmt.Sprint(l.Next.Line, " ", l.Text))
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestWaitersWakeForALogWhoseFolderAppearsLater(t *testing.T) {
	f, path := following(t, "")
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	const rounds = 30
	seen := make(chan int)
	var waiters sync.WaitGroup
	for range 3 {
		waiters.Go(func() {
			var line Line
			for i := 1; i <= rounds; i++ {
				line, _ = f.Wait(ctx, line.Next, is(fmt.Sprint(i)))
				seen <- line.Next.Line
			}
		})
	}
	for i := 1; i <= rounds; i++ {
		add(t, path, fmt.Sprintln(i))
		for range 3 {
			if number := <-seen; number != i || ctx.Err() != nil {
				t.Errorf("line %d was seen as %d: %v", i, number, ctx.Err())
			}
		}
	}
	waiters.Wait()
}

func TestOnlyWholeLinesAreGiven(t *testing.T) {
	f, path := following(t, "")
	add(t, path, utf8BOM+"one\r\ntw")
	wantLines(t, f, Position{}, "1 one")
	middle := f.End()
	add(t, path, "o\n"+strings.Repeat("x", maxLineBytes+9)+"\nfour\n")
	lines, _ := f.Lines(middle, f.End())
	if len(lines) != 3 || lines[0].Text != "two" || len(lines[1].Text) != maxLineBytes || lines[2].Text != "four" || lines[2].Next != f.End() {
		t.Errorf("%d lines, ending at %+v", len(lines), f.End())
	}
}

func TestAnEarlierBootIsNeverRead(t *testing.T) {
	old := "banner\n" + echo(9, "x") + "\n"
	for name, text := range map[string]string{"shorter": "new\n", "longer": strings.Repeat("new", 99) + "\n", "as long": strings.Repeat("n", len(old)-1) + "\n"} {
		t.Run(name, func(t *testing.T) {
			f, path := following(t, old)
			before := f.End()
			wantLines(t, f, Position{})
			write(t, path, text)
			wantLines(t, f, before, "1 "+strings.TrimSpace(text))
		})
	}
	t.Run("the same", func(t *testing.T) {
		f, path := following(t, old)
		if err := os.Chtimes(path, time.Time{}, time.Now().Add(time.Hour)); err != nil {
			t.Fatal(err)
		}
		wantLines(t, f, Position{}, "1 banner", "2 "+echo(9, "x"))
	})
	t.Run("moved away", func(t *testing.T) {
		f, path := following(t, old)
		if err := os.Rename(path, path+".kept"); err != nil {
			t.Fatal(err)
		}
		wantLines(t, f, Position{})
		add(t, path, old+"new\n")
		wantLines(t, f, Position{}, "1 banner", "2 "+echo(9, "x"), "3 new")
	})
	t.Run("appended to", func(t *testing.T) {
		f, path := following(t, old)
		add(t, path, "new\n")
		wantLines(t, f, Position{}, "3 new")
		if tail := f.Tail(5); len(tail) != 1 || f.End().Echo != 0 || f.Start().Line != 2 {
			t.Errorf("tail %q, from %+v to %+v", tail, f.Start(), f.End())
		}
	})
	t.Run("locked", func(t *testing.T) {
		f, path := following(t, old)
		add(t, path, "another game's\n")
		before := f.End()
		add(t, path+".2", "new\n")
		wantLines(t, f, before, "1 new")
		if f.Path() != path+".2" {
			t.Errorf("following %s", f.Path())
		}
	})
}

func TestWaitReadsOnceMoreWhenItsContextEnds(t *testing.T) {
	f, path := following(t, "")
	add(t, path, "first\n")
	ctx, cancel := context.WithCancel(t.Context())
	line, err := f.Wait(ctx, Position{}, func(l Line) bool {
		if l.Text == "first" {
			add(t, path, "last\n")
			cancel()
		}
		return l.Text == "last"
	})
	if err != nil {
		t.Fatal(err)
	}
	if _, err = f.Wait(endedContext(), line.Next, is("last")); !fault.Is(err, fault.Exited) {
		t.Errorf("got %v", err)
	}
	f.Close()
	_, err = f.Wait(t.Context(), line.Next, is("last"))
	wantError(t, err, "the game has stopped")
}

func TestTail(t *testing.T) {
	f, path := following(t, "")
	var lines []string
	for i := range 300 {
		lines = append(lines, fmt.Sprintf("%1000d", i))
	}
	add(t, path, strings.Join(lines, "\n")+"\n")
	for _, n := range []int{0, 1, 65, 66, 80, 300, 301} {
		if got := f.Tail(n); !slices.Equal(got, lastOf(lines, n)) {
			t.Errorf("Tail(%d) gave %d lines", n, len(got))
		}
	}
	far := f.End()
	far.Offset = maxLinesBytes + 1
	_, err := f.Lines(Position{}, far)
	wantError(t, err, "more than the 64 MiB")
}

func TestOneTestsPartOfALiveLogIsScanned(t *testing.T) {
	f, path := following(t, "")
	add(t, path, "[Error  :a] before\n"+echo(1, "x")+"\n")
	from := f.End()
	add(t, path, "[Error  :a] during\n[Error  :a] af")
	to := f.End()
	add(t, path, "ter\n")
	wantFindings(t, compile(t, nil).Scan(t.Context(), f.Path(), Options{From: from, To: &to, TestAt: testAt}), "3 unknown-error opens")
}

func TestCloseLeavesNoDescriptor(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux lists descriptors")
	}
	open := func() int {
		f, path := following(t, "old\n")
		add(t, path, "new\n")
		_, _ = f.Wait(t.Context(), Position{}, is("new"))
		f.Close()
		entries, err := os.ReadDir("/proc/self/fd")
		if err != nil {
			t.Fatal(err)
		}
		return len(entries)
	}
	if first, second := open(), open(); second > first {
		t.Errorf("%d descriptors, then %d", first, second)
	}
}

func TestAnOpenLogCanBeRewrittenAndMoved(t *testing.T) {
	_, path := following(t, "old\n")
	file, err := openShared(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	write(t, path, "new\n")
	if err := os.Rename(path, path+".kept"); err != nil {
		t.Error(err)
	}
}

func TestEcho(t *testing.T) {
	for line, want := range map[string]string{
		echo(12, "say a: b"): "12 say a: b true",
		"[Info   :valheimCLI] Executing CLI command #3: pos": "3 pos true",
		"[Info   :valheimCLI] Queued CLI command #x: pos":    "0  false",
		"[Error  :     Doors] " + echo(1, "pos"):             "0  false",
	} {
		if id, command, ok := Echo(line); fmt.Sprintf("%d %s %v", id, command, ok) != want {
			t.Errorf("%s: got %d %q %v", line, id, command, ok)
		}
	}
}

func TestStartup(t *testing.T) {
	const listening = "[Info   :valheimCLI] Command server listening on 127.0.0.1:5689"
	const steam = "[Error  : Unity Log] [Steamworks.NET] SteamAPI_Init() failed. Refer to Valve's documentation"
	for line, want := range map[string]string{
		"[Error  :   BepInEx] Could not load [Doors 1.0] because it has missing dependencies": "BepInEx could not load a plugin",
		"[Error  :      Pack] CLI core 1.1 is not ready.":                                     "ValheimCLI did not start",
		"[Error  :valheimCLI] Server error: Address already in use":                           "could not open its port",
		steam: "could not reach Steam",
	} {
		f, path := following(t, "")
		add(t, path, "1\n2\n3\n4\n5\n6\n"+line+"\n"+listening+"\n")
		_, err := f.Listening(t.Context(), true)
		wantError(t, err, "LogOutput.log:7: ", want, ":\n    2\n    3\n    4\n    5\n    6\n    "+line+"\n  fix: ")
	}
	f, path := following(t, listening+"\n")
	if _, err := f.Listening(endedContext(), false); !fault.Is(err, fault.Exited) {
		t.Errorf("an earlier boot's line gave %v", err)
	}
	write(t, path, steam+"\n[Warning:  HarmonyX] System.TypeLoadException: unused\n"+listening+"\nTypeLoadException: later\n")
	if line, err := f.Listening(t.Context(), false); err != nil || line.Next.Line != 3 {
		t.Errorf("a server gave %+v, %v", line, err)
	}
}
