package report

import (
	"path/filepath"
	"strings"

	"vtlua/host/run/evidence"
)

// TriesView shows a run that tries the same tests many times and says itself what
// they gave. Each try's steps stay in the status line and its own page.
type TriesView struct {
	Answer  string // the file to point to when the run passes
	reports int
}

// Observe subscribes to a report: first the run's, and then each try's.
func (v *TriesView) Observe(t *Terminal, r *evidence.Report) {
	v.reports++
	isRun, isFirstTry := v.reports == 1, v.reports == 2
	r.Subscribe(Page(r.Folder))
	r.Subscribe(func(event evidence.Event) {
		switch {
		case isRun && event.Kind == evidence.RunEnded && event.Result.Passed: // its tests failed, so PASSED would mislead
			_, _ = t.Write([]byte(strings.TrimSpace("evidence: " + filepath.Join(r.Dir(), v.Answer) + "\n" + event.Result.Notice)))
		case isRun, t.verbose, isFirstTry && event.Kind == evidence.Warned,
			event.Kind == evidence.StepBegan, event.Kind == evidence.StepEnded, event.Kind == evidence.Progressed:
			t.handleQuietly(event)
		}
	})
}
