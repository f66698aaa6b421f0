package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"vtlua/host/machine"
	"vtlua/host/machine/process"
	"vtlua/host/sim"
)

// The test binary is also vtlua and the simulated game, so the tests need no
// compiler, and under -race the product is watched too.
func TestMain(m *testing.M) {
	process.RunHelper()
	if sim.IsGame() {
		main()
	}
	// These tests spend about half their time waiting for other processes.
	testing.Init()
	_ = flag.Set("test.parallel", fmt.Sprint(2*runtime.GOMAXPROCS(0))) // the command line still overrides it
	testscript.Main(m, map[string]func(){"vtlua": main, "fakebuild": fakeBuild})
}

var binary = sync.OnceValue(func() string {
	path, err := exec.LookPath("vtlua")
	if err == nil {
		err = os.Setenv("VTLUA_SIM_BINARY", path)
	}
	if err != nil {
		panic(err)
	}
	return path
})

// inRepo is the full path of a file of this repository.
func inRepo(name string) string {
	path, _ := filepath.Abs(filepath.Join("..", "..", name))
	return path
}

// sandbox is a folder to run vtlua in, with a simulated machine of its own.
type sandbox struct {
	Dir     string
	Env     []string
	before  map[string]string
	cleanup func(func())
}

var sandboxes atomic.Int32

// sandboxPorts finds 20 ports between the simulator's usual ones and the ephemeral range.
// It listens on the one after them, which keeps out the sandboxes of other test processes too.
func sandboxPorts(cleanup func(func())) int {
	const blocks = 450
	for range blocks {
		first := 22000 + 21*((os.Getpid()*97+int(sandboxes.Add(1)))%blocks)
		if guard, err := net.Listen("tcp4", fmt.Sprint("127.0.0.1:", first+20)); err == nil {
			cleanup(func() { _ = guard.Close() })
			return first
		}
	}
	panic("no ports are free for a sandbox")
}

func sandboxIn(dir string, cleanup func(func())) *sandbox {
	ports := sandboxPorts(cleanup)
	return &sandbox{Dir: dir, cleanup: cleanup, Env: []string{
		"VTLUA_HOME=" + filepath.Join(dir, ".home"), "VTLUA_SIM_RECORD=" + filepath.Join(dir, "record"),
		"VTLUA_SIM_BINARY=" + binary(), fmt.Sprint("VTLUA_SIM_PORTS=", ports),
		"DLL=" + inRepo("testdata/dll"), "MARKER=" + inRepo("examples/marker"), "REPO=" + inRepo("."),
		"GORACE=atexit_sleep_ms=0 exitcode=66",
	}}
}

func newSandbox(t *testing.T) *sandbox { return sandboxIn(t.TempDir(), t.Cleanup) }

func (s *sandbox) machine() (*machine.Machine, error) {
	return sim.Machine(filepath.Join(s.Dir, ".home"), sim.Options{})
}

// command is vtlua, ready to start in the sandbox.
func (s *sandbox) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, binary(), args...)
	cmd.Dir, cmd.Env = s.Dir, append(os.Environ(), s.Env...)
	return cmd
}

// run returns all that vtlua printed, and its exit code.
func (s *sandbox) run(t *testing.T, args ...string) (output string, code int) {
	t.Helper()
	cmd := s.command(t.Context(), args...)
	text, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	if dumped(string(text)) {
		t.Fatalf("vtlua dumped a stack:\n%s", text)
	}
	return string(text), cmd.ProcessState.ExitCode()
}

func dumped(output string) bool {
	return strings.Contains(output, "goroutine ") && strings.Contains(output, "[running]") || strings.Contains(output, "DATA RACE")
}

// usersFiles hashes the user folder, the preferences, and Steam with its cloud saves and both installs, with their folders and modes.
func (s *sandbox) usersFiles() (map[string]string, error) {
	m, err := s.machine()
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	for _, root := range append([]string{m.UserData, m.Steam}, m.Preferences.Files...) {
		err = errors.Join(err, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			info, err := entry.Info()
			if files[path] = "folder"; err != nil || entry.IsDir() {
				return err
			}
			// The executables are this test binary, which is too large to hash each time.
			content := fmt.Append(nil, info.Size(), info.ModTime())
			if info.Size() < 1<<20 {
				content, err = os.ReadFile(path)
			}
			files[path] = fmt.Sprintf("%v %x", info.Mode(), sha256.Sum256(content))
			return err
		}))
	}
	return files, err
}

// remember notes the user's files, for untouched.
func (s *sandbox) remember() (err error) {
	s.before, err = s.usersFiles()
	return err
}

// untouched fails if a game still runs, or the user's files are not as remembered.
func (s *sandbox) untouched() error {
	now, err := s.usersFiles()
	if err != nil {
		return err
	}
	var changes bytes.Buffer
	all := maps.Clone(now)
	maps.Copy(all, s.before)
	for _, path := range slices.Sorted(maps.Keys(all)) {
		if now[path] != s.before[path] {
			fmt.Fprintf(&changes, "%s was %q and is %q\n", path, s.before[path], now[path])
		}
	}
	m, _ := s.machine() // usersFiles has made it
	games, err := m.Host.Games(context.Background())
	if changes.Len() > 0 || len(games) > 0 {
		return fmt.Errorf("%sgames left running: %v", &changes, games)
	}
	return err
}
