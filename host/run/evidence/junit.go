package evidence

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"strings"
)

// junit has one suite per phase, empty ones too.
func junit(result *Result) []byte {
	var suites bytes.Buffer
	var all tally
	for _, phase := range []Phase{Preflight, Setup, Scenario, Cleanup} {
		var cases bytes.Buffer
		var suite tally
		for i := range result.Steps {
			if step := &result.Steps[i]; step.Phase == phase {
				suite.add(step)
				all.add(step)
				writeCase(&cases, step)
			}
		}
		fmt.Fprintf(&suites, "  <testsuite name=\"%s / %s\" %s>\n%s  </testsuite>\n",
			escape(result.Name), strings.ToLower(string(phase)), suite, &cases)
	}
	return fmt.Appendf(nil, "%s<testsuites name=\"%s\" %s>\n%s</testsuites>\n", xml.Header, escape(result.Name), all, &suites)
}

func writeCase(to *bytes.Buffer, step *StepResult) {
	fmt.Fprintf(to, `    <testcase name="%s" time="%.3f"`, escape(step.Name), step.Seconds)
	if step.File != "" {
		fmt.Fprintf(to, ` file="%s" line="%d"`, escape(step.File), step.Line)
	}
	switch {
	case step.Skipped:
		fmt.Fprintf(to, "><skipped message=\"%s\"/></testcase>\n", escape(step.SkipReason))
	case !step.Passed:
		headline, _, _ := strings.Cut(step.Error, "\n")
		fmt.Fprintf(to, "><failure type=\"%s\" message=\"%s\">%s</failure></testcase>\n",
			escape(string(step.Kind)), escape(headline), strings.ReplaceAll(escape(step.Explanation()), "&#xA;", "\n"))
	default:
		to.WriteString("/>\n")
	}
}

func escape(text string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(Visible(text))) // a Builder does not fail
	return b.String()
}

type tally struct{ tests, failures, skipped int }

func (t *tally) add(step *StepResult) {
	t.tests++
	if step.Skipped {
		t.skipped++
	} else if !step.Passed {
		t.failures++
	}
}

func (t tally) String() string {
	return fmt.Sprintf(`tests="%d" failures="%d" skipped="%d"`, t.tests, t.failures, t.skipped)
}
