package main

import (
	"bufio"
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

//go:embed lua
var scripts embed.FS

// bench is one run of the command.
type bench struct {
	ctx                 context.Context
	dir, binary, timing string
	plain               []byte // a small plugin's DLL, whose GUID is test.plain
	rigs                atomic.Int32
}

func newBench(ctx context.Context, dir, timing string) (b *bench, err error) {
	b = &bench{ctx: ctx, dir: dir, binary: filepath.Join(dir, "vtlua"), timing: timing}
	if b.plain, err = os.ReadFile("testdata/dll/Plain.dll"); err != nil {
		return nil, fmt.Errorf("run this from the repository's root: %w", err)
	}
	build := exec.CommandContext(ctx, "go", "build", "-o", b.binary, "./cmd/vtlua")
	build.Stderr = os.Stderr
	return b, build.Run()
}

// A rig is a copy of the project in lua/, with a simulated machine of its own.
// After its first error it does nothing more, and err reports that one.
type rig struct {
	*bench
	project, home string
	env           []string
	findsErrors   bool // exit code 1 is an answer, and no failure
	err           error
}

// rig makes one whose simulator has this timing; "" is full speed.
func (b *bench) rig(timing string, env ...string) *rig {
	n := int(b.rigs.Add(1))
	root := filepath.Join(b.dir, strconv.Itoa(n))
	r := &rig{bench: b, project: filepath.Join(root, "lua"), home: filepath.Join(root, "home"), err: os.CopyFS(root, scripts)}
	// These ports lie below those that a machine gets by default.
	r.env = slices.Concat(os.Environ(), env, []string{"VTLUA_HOME=" + r.home, "VTLUA_SIM_BINARY=" + b.binary,
		"VTLUA_SIM_TIMING=" + timing, fmt.Sprint("VTLUA_SIM_PORTS=", 8200+20*n)})
	r.write("Plain.dll", string(b.plain))
	return r
}

// close frees the rig's disk space, and returns its error.
func (r *rig) close() error { return errors.Join(r.err, os.RemoveAll(filepath.Dir(r.home))) }

func (r *rig) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

func (r *rig) write(name, text string) { r.fill(name, strings.NewReader(text)) }

// fill writes a file of the project, or one with an absolute path.
func (r *rig) fill(path string, content io.Reader) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.project, path)
	}
	r.fail(os.MkdirAll(filepath.Dir(path), 0o755))
	file, err := os.Create(path)
	if r.fail(err); err == nil {
		_, err = io.Copy(file, content)
		r.fail(errors.Join(err, file.Close()))
	}
}

// A process is a started program, whose output is read as it comes.
type process struct {
	*rig
	cmd    *exec.Cmd
	began  time.Time
	lines  *bufio.Scanner
	output strings.Builder
}

func (r *rig) start(program string, args ...string) *process {
	p := &process{rig: r, cmd: exec.CommandContext(r.ctx, program, args...), lines: bufio.NewScanner(strings.NewReader(""))}
	if r.err != nil {
		return p
	}
	p.cmd.Dir, p.cmd.Env = r.project, r.env
	p.cmd.Cancel = p.interrupt // a killed vtlua would leave its games running
	out, err := p.cmd.StdoutPipe()
	if r.fail(err); err == nil {
		p.cmd.Stderr, p.lines, p.began = p.cmd.Stdout, bufio.NewScanner(out), time.Now()
		p.lines.Buffer(nil, 64<<20)
		r.fail(p.cmd.Start())
	}
	return p
}

func (p *process) interrupt() error { return p.cmd.Process.Signal(os.Interrupt) }

func (p *process) next() (line string, ok bool) {
	if ok = p.lines.Scan(); ok {
		line = p.lines.Text()
		p.output.WriteString(line + "\n")
	}
	return line, ok
}

// await returns the next line that holds text.
func (p *process) await(text string) string {
	for {
		if line, ok := p.next(); !ok {
			p.failed(fmt.Errorf("it never printed %q", text))
			return ""
		} else if strings.Contains(line, text) {
			return line
		}
	}
}

func (p *process) failed(err error) {
	output := p.output.String()
	p.fail(fmt.Errorf("%s: %w\n%s", p.cmd, err, output[max(0, len(output)-2000):]))
}

// stop ends a program that runs until it is interrupted.
func (p *process) stop() {
	if p.cmd.Process != nil {
		_ = p.interrupt() // it may have ended already
		for _, ok := p.next(); ok; _, ok = p.next() {
		}
		_ = p.cmd.Wait() // its exit code says only that it was interrupted
	}
}

// A lap is what a script timed: lap.lua prints it.
type lap struct {
	name string
	took time.Duration
}

type outcome struct {
	took   time.Duration
	laps   []lap
	output string
}

func (o outcome) lap(name string) time.Duration {
	for _, l := range o.laps {
		if l.name == name {
			return l.took
		}
	}
	return 0
}

// run times a program that must succeed.
func (r *rig) run(program string, args ...string) (o outcome) {
	p := r.start(program, args...)
	if r.err != nil {
		return o
	}
	for line, ok := p.next(); ok; line, ok = p.next() {
		if rest, isLap := strings.CutPrefix(line, "lap: "); isLap {
			seconds, name, _ := strings.Cut(rest, " ")
			took, err := time.ParseDuration(seconds)
			o.laps = append(o.laps, lap{name, took})
			r.fail(err)
		}
	}
	if err := p.cmd.Wait(); err != nil && (!r.findsErrors || p.cmd.ProcessState.ExitCode() != 1) {
		p.failed(err)
	}
	o.took, o.output = time.Since(p.began), p.output.String()
	return o
}

// vtlua runs a command on the simulated machine.
func (r *rig) vtlua(args ...string) outcome {
	return r.run(r.binary, append([]string{"--sim"}, args...)...)
}

// peakMB is the most memory that a command held. GNU time measures it, because
// Linux counts a parent's memory towards a child that Go starts.
func (r *rig) peakMB(args ...string) float64 {
	output := r.run("time", append([]string{"-f", "peak=%M", r.binary}, args...)...).output
	_, text, _ := strings.Cut(output, "peak=")
	kb, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	r.fail(err)
	return kb * 1024 / 1e6
}

// medians takes turns between the works, so that a busy moment slows them alike.
func medians(rounds int, works ...func() time.Duration) []time.Duration {
	all, middle := make([][]time.Duration, len(works)), make([]time.Duration, len(works))
	for range rounds {
		for i, work := range works {
			all[i] = append(all[i], work())
		}
	}
	for i := range works {
		slices.Sort(all[i])
		middle[i] = all[i][rounds/2]
	}
	return middle
}

// timed is a run of a program as a work for medians.
func (r *rig) timed(program string, args ...string) func() time.Duration {
	return func() time.Duration { return r.run(program, args...).took }
}
