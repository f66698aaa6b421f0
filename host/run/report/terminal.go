package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"vtlua/host/run/evidence"
)

// refresh is how long output may wait in the buffer, and the status line's pace.
const refresh = 50 * time.Millisecond

// Terminal shows runs, one after another, as they happen. On a terminal a status
// line says what is going on; elsewhere, and when CI is set, plain lines do.
type Terminal struct {
	style
	verbose bool

	mu        sync.Mutex
	screen    screen
	running   []*activity
	file      string // of the last test that was shown
	suspended int
	tickDue   bool
	shown     string         // the status line
	recapped  map[string]int // how many failures Interim has shown, by the run's folder
}

// activity is a running step.
type activity struct {
	step     *evidence.StepResult
	began    time.Time
	progress string
	fraction float64
}

// NewTerminal sends what scripts print to script, and all else to ours. They may
// be one writer. verbose adds every step and command.
func NewTerminal(script, ours io.Writer, verbose bool) *Terminal {
	return &Terminal{
		style: styleOf(ours), verbose: verbose, recapped: map[string]int{},
		screen: screen{script: script, ours: ours, shared: script == ours || isTerminal(script) && isTerminal(ours)},
	}
}

// Handle is the evidence.Handler.
func (t *Terminal) Handle(event evidence.Event) { t.handle(event, false) }

// handleQuietly is Handle for a run that something else sums up. Unless the
// terminal is verbose, its steps reach only the status line.
func (t *Terminal) handleQuietly(event evidence.Event) { t.handle(event, !t.verbose) }

func (t *Terminal) handle(event evidence.Event, quiet bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch event.Kind {
	case evidence.StepBegan:
		t.running = append(t.running, &activity{step: event.Step, began: time.Now()})
		if event.Step.Boot && !quiet {
			t.marked(cyan, "...", oneLine(event.Step.Heading()))
		}
	case evidence.StepEnded:
		t.running = slices.DeleteFunc(t.running, func(a *activity) bool { return a.step.ID == event.Step.ID })
		if !quiet {
			t.ended(event.Step)
		}
	case evidence.Progressed:
		if t.live || !quiet {
			t.progressed(event)
		}
	case evidence.Printed:
		t.screen.print(event.Text)
	case evidence.Warned:
		t.indented("", t.paint(yellow, "warning:")+" "+errorText(event.Warning.String()))
	case evidence.Commanded:
		if t.verbose {
			t.exchange("        ", event.Command)
		}
	case evidence.RunEnded:
		t.running, t.file = nil, ""
		t.recap(event.Result)
	}
	if event.Kind == evidence.RunEnded || t.suspended > 0 {
		t.settle()
	} else {
		t.schedule()
	}
}

// Suspend writes what is buffered and takes the status line away, so that a
// prompt can have the terminal. Until resume, lines are written at once.
func (t *Terminal) Suspend() (resume func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.suspended++
	t.settle()
	return sync.OnceFunc(func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.suspended--
		t.screen.midLine = false
		t.schedule()
	})
}

// Write shows whole lines of someone else's, such as diagnostics, without
// tearing the status line. They must be redacted already.
func (t *Terminal) Write(lines []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.screen.line(Sanitize(strings.TrimSuffix(string(lines), "\n")))
	t.settle()
	return len(lines), nil
}

func (t *Terminal) settle() {
	t.screen.flush()
	t.screen.status("")
}

func (t *Terminal) schedule() {
	if !t.tickDue {
		t.tickDue = true
		time.AfterFunc(refresh, t.tick)
	}
}

func (t *Terminal) tick() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.tickDue = false
	t.screen.flush()
	if !t.live || t.suspended > 0 {
		return
	}
	if status := t.status(); status != t.shown || !t.screen.statusShown {
		t.shown = status
		t.screen.status(status)
	}
	if len(t.running) > 0 {
		t.schedule()
	}
}

// status names the newest running step of each actor, or else the newest of all.
func (t *Terminal) status() string {
	var parts, actors []string
	for _, a := range slices.Backward(t.running) {
		if actor := a.step.Actor; len(parts) == 0 || actor != "" && !slices.Contains(actors, actor) {
			text := oneLine(a.step.Heading())
			if a.progress != "" {
				text = a.String()
			}
			parts, actors = append(parts, text), append(actors, actor)
		}
	}
	if len(parts) == 0 {
		return ""
	}
	slices.Reverse(parts)
	elapsed := int(time.Since(t.running[0].began).Seconds())
	return "  " + t.paint(cyan, fmt.Sprintf("%d:%02d", elapsed/60, elapsed%60)) + "  " + strings.Join(parts, " | ")
}

func (a *activity) String() string {
	text := a.progress
	if a.step.Actor != "" {
		text = a.step.Actor + ": " + text
	} else if a.step.Test {
		text = a.step.Name + ": " + text
	}
	if a.fraction >= 0 {
		text += fmt.Sprintf(" %.0f%%", min(a.fraction, 1)*100)
	}
	return oneLine(text)
}

func (t *Terminal) find(id int) *activity {
	if i := slices.IndexFunc(t.running, func(a *activity) bool { return a.step.ID == id }); i >= 0 {
		return t.running[i]
	}
	return nil
}

func (t *Terminal) progressed(event evidence.Event) {
	if event.Step == nil {
		return
	}
	a := t.find(event.Step.ID)
	if a == nil {
		return
	}
	// A log gets a line for each quarter of a wait. One of unknown length has its step's line.
	news := event.Text != a.progress || int(event.Fraction*4) != int(a.fraction*4)
	a.progress, a.fraction = event.Text, event.Fraction
	if news && !t.live && a.progress != "" && (t.verbose || a.step.Phase != evidence.Scenario && a.fraction >= 0) {
		t.marked(dim, "", a.String())
	}
}

func (t *Terminal) ended(step *evidence.StepResult) {
	if step.Purpose == evidence.OutsideSteps || step.Purpose == evidence.PhaseMark {
		return // nothing ran under these names, and the recap has their errors
	}
	parent := t.find(step.Parent)
	minor := step.Phase != evidence.Scenario || parent != nil && (parent.step.Test || parent.step.Parent != 0)
	if minor && step.Passed && !step.Test && !step.Boot && !t.verbose {
		return
	}
	if step.Test && step.File != t.file {
		t.file = step.File
		t.screen.line(t.paint(bold, oneLine(step.File)))
	}
	text := oneLine(step.Heading())
	switch {
	case step.Skipped && step.SkipReason != "":
		text += t.paint(dim, " ("+oneLine(step.SkipReason)+")")
	case step.Boot || step.Seconds >= 0.01:
		text += t.paint(dim, " ("+duration(step.Seconds)+")")
	}
	switch {
	case step.Skipped:
		t.marked(yellow, "skip", text)
	case step.Passed:
		t.marked(green, "ok", text)
	default:
		t.marked(red, "FAIL", text)
	}
}

func (t *Terminal) marked(c colour, mark, text string) {
	t.screen.line("  " + t.paint(c, mark) + "      "[len(mark):] + text)
}
