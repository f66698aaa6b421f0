package report

import (
	"path/filepath"
	"strings"
	"sync"

	"vtlua/host/run/evidence"
)

// ComparisonView shows a run whose arms are reports within it. The arms' tests
// and recaps stay in their own pages, and the comparison takes the place of the
// run's recap and page.
type ComparisonView struct {
	mu         sync.Mutex
	terminal   *Terminal
	comparison *Comparison
	unshown    *evidence.Event // the last arm's end, until the run's
}

// Show supplies the comparison. Without one the run is shown as any other.
func (v *ComparisonView) Show(c *Comparison) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.comparison = c
}

// Observe subscribes to a report: first the run's, and then each arm's.
func (v *ComparisonView) Observe(t *Terminal, r *evidence.Report) {
	handle := v.arm
	if v.terminal == nil {
		v.terminal, handle = t, v.run
	}
	r.Subscribe(func(event evidence.Event) {
		v.mu.Lock()
		defer v.mu.Unlock()
		handle(r.Folder, event)
	})
}

// Close shows an arm in which the run came to an end without reaching its own.
func (v *ComparisonView) Close() {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.unshown != nil {
		v.terminal.Handle(*v.unshown)
	}
}

func (v *ComparisonView) arm(folder *evidence.Folder, event evidence.Event) {
	Page(folder)(event)
	if event.Kind == evidence.RunEnded && !v.terminal.verbose {
		v.unshown = &event
		return
	}
	v.terminal.handleQuietly(event)
}

func (v *ComparisonView) run(folder *evidence.Folder, event evidence.Event) {
	if event.Kind == evidence.RunEnded {
		v.unshown = nil
	}
	switch c := v.comparison; {
	case c != nil && event.Kind == evidence.Concluded:
		// The run's own cleanup, or an interruption, may have failed it since.
		if c.Passed = event.Result.Passed; !c.Passed {
			var reasons []string
			for _, step := range event.Result.Steps {
				if !step.Passed {
					reasons = append(reasons, step.Error)
				}
			}
			c.Reason = strings.Join(reasons, "\n")
		}
		_ = WriteComparison(folder, c) // the folder remembers a failure, and the run concludes again
	case c != nil && event.Kind == evidence.RunEnded:
		v.terminal.PrintComparison(c, filepath.Join(folder.Dir(), evidence.PageFile))
	default:
		Page(folder)(event)
		v.terminal.handleQuietly(event)
	}
}
