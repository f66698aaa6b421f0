package process

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"vtlua/host/machine"
)

const patience = time.Minute

// The test binary also plays the game, as "game <behaviour> <address>". It
// reports in on that address, and ends with the test that holds the connection.
func TestMain(m *testing.M) {
	RunHelper()
	if len(os.Args) != 4 || os.Args[1] != "game" {
		os.Exit(m.Run())
	}
	behaviour, address := os.Args[2], os.Args[3]
	switch behaviour {
	case "crashes":
		fmt.Print("out")
		fmt.Fprint(os.Stderr, "err")
		os.Exit(7)
	case "runner":
		signal.Ignore(os.Interrupt)
		if _, err := Start(fake(machine.Server, "plain", address), "game.out", "game.err"); err != nil {
			panic(err)
		}
		os.Exit(0)
	case "parent":
		if err := exec.Command(os.Args[0], "game", "deaf", address).Start(); err != nil {
			panic(err)
		}
	}
	signals := make(chan os.Signal, 1)
	if behaviour != "plain" {
		signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	}
	conn, err := net.Dial("tcp", address)
	if err != nil {
		panic(err)
	}
	_ = json.NewEncoder(conn).Encode(Self())
	go func() {
		_, _ = io.Copy(io.Discard, conn)
		os.Exit(9)
	}()
	for received := range signals {
		if behaviour == "quits" {
			fmt.Print(received)
			os.Exit(0)
		}
	}
}

func fake(role machine.Role, behaviour, address string) Launch {
	self, _ := os.Executable()
	return Launch{Role: role, Executable: self, Arguments: []string{"game", behaviour, address}, Environment: append(os.Environ(), "GORACE=atexit_sleep_ms=0")}
}

type rig struct {
	*testing.T
	net.Listener
	stdout string
}

func newRig(t *testing.T) rig {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	return rig{t, listener, filepath.Join(t.TempDir(), "out")}
}

func (r rig) start(role machine.Role, behaviour, mark string) *Process {
	launch := fake(role, behaviour, r.Addr().String())
	launch.Directory = filepath.Dir(r.stdout)
	p, err := Start(launch.Marked(mark), r.stdout, r.stdout+".err")
	if err != nil {
		r.Fatal(err)
	}
	r.Cleanup(func() { _, _ = p.Stop(context.Background(), 0) })
	return p
}

// ready waits for the next game to report in.
func (r rig) ready() (id Identity) {
	conn, err := r.Accept()
	if err == nil {
		r.Cleanup(func() { conn.Close() })
		err = json.NewDecoder(conn).Decode(&id)
	}
	if err != nil {
		r.Fatal(err)
	}
	return id
}

func (r rig) stop(ctx context.Context, p *Process, wait time.Duration, want string) {
	r.Helper()
	if stopped, err := p.Stop(ctx, wait); err != nil || !regexp.MustCompile(want).MatchString(stopped.String()) || p.Identity.Running() {
		r.Fatalf("got %q, %v; want %s", stopped, err, want)
	}
}

func TestEachRoleIsAskedInItsOwnWay(t *testing.T) {
	for role, want := range map[machine.Role][2]string{machine.Server: {"SIGINT", "interrupt"}, machine.Client: {"SIGTERM", "terminated"}} {
		if runtime.GOOS == "windows" {
			want = [2]string{`Ctrl\+(C|Break)`, "interrupt"} // the fake has no window
		}
		r := newRig(t)
		p := r.start(role, "quits", "")
		if id := r.ready(); id != p.Identity || !id.Running() {
			t.Fatalf("the game calls itself %v, and its parent %v", id, p.Identity)
		}
		r.stop(t.Context(), p, patience, `^clean after \d+\.\d s \(`+want[0]+`, exit 0\)$`)
		if got, _ := os.ReadFile(r.stdout); string(got) != want[1] {
			t.Errorf("the %s received %q", role, got)
		}
	}
}

func TestAnExitKeepsItsCodeAndOutput(t *testing.T) {
	r := newRig(t)
	p := r.start(machine.Client, "crashes", "")
	<-p.Exited()
	r.stop(t.Context(), p, patience, `^already exited \(exit 7\)$`)
	stdout, _ := os.ReadFile(r.stdout)
	stderr, _ := os.ReadFile(r.stdout + ".err")
	if string(stdout)+string(stderr) != "outerr" {
		t.Errorf("kept %q and %q", stdout, stderr)
	}
}

func TestADeafGameIsKilledWithItsChildren(t *testing.T) {
	r := newRig(t)
	mark := rand.Text()
	p := r.start(machine.Server, "parent", mark)
	both := []Identity{r.ready(), r.ready()}
	if id, err := FindMarked(t.Context(), mark); id != p.Identity {
		t.Errorf("the mark found %v, %v; want %v", id, err, p.Identity)
	}
	r.stop(t.Context(), p, time.Millisecond, `^killed after .* went unanswered\)$`)
	for _, id := range both {
		if left := Find(id, machine.Server); left != nil {
			<-left.Exited()
		}
	}
	if id, err := FindMarked(t.Context(), mark); id.PID != 0 || err != nil {
		t.Errorf("the mark still finds %v, %v", id, err)
	}
}

func TestAnEndedContextKillsAtOnce(t *testing.T) {
	r := newRig(t)
	p := r.start(machine.Server, "quits", "")
	r.ready()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	r.stop(ctx, p, patience, `^killed after .* \(not asked to quit\)$`)
}

// The runner ignores interrupts, as a shell's background job does, and dies at once.
func TestAGameOutlivesItsRunnerAndStillHeedsAnInterrupt(t *testing.T) {
	r := newRig(t)
	<-r.start(machine.Server, "runner", "").Exited()
	r.stop(t.Context(), Find(r.ready(), machine.Server), patience, `^clean after .* \((SIGINT|Ctrl\+\w+)\)$`)
}

func TestAReusedPIDIsNeverTouched(t *testing.T) {
	r := newRig(t)
	r.start(machine.Server, "quits", "")
	stranger := r.ready()
	earlier := Identity{PID: stranger.PID, Start: "1"}
	if earlier.Running() || Find(earlier, machine.Server) != nil || !stranger.Running() {
		t.Error("a PID passed for an identity")
	}
}

func TestAMissingExecutableIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	_, err := Start(Launch{Role: machine.Client, Executable: "./valheim.exe"}, "out", "err")
	if err == nil || !strings.Contains(err.Error(), "cannot start the client") {
		t.Errorf("got %v", err)
	}
}
