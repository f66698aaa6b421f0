package report

import (
	"bytes"
	"encoding/base64"
	"html/template"
	"os"
	"path/filepath"
	"strings"

	"vtlua/host/run/evidence"
)

// Failures are rendered first, so it is passing steps that go without.
const (
	detailBudget = 3 << 20
	imageBudget  = 32 << 20
	stepFiles    = 50
)

// rendered is the output of one of the page's own templates.
type rendered = template.HTML

// details renders what happened during steps, until the page is full.
type details struct {
	dir          string
	attached     map[int][]evidence.Attachment
	findings     map[string][]evidence.Finding
	text, images int // bytes so far
}

func newDetails(result *evidence.Result) *details {
	d := &details{dir: result.Dir, attached: map[int][]evidence.Attachment{}, findings: map[string][]evidence.Finding{}}
	for _, attachment := range result.Evidence {
		d.attached[attachment.Step] = append(d.attached[attachment.Step], attachment)
	}
	for _, finding := range result.Findings {
		if !finding.Folded {
			d.findings[finding.Test] = append(d.findings[finding.Test], finding)
		}
	}
	return d
}

type detailView struct {
	Commands []commandView
	Earlier  int
	Log      []evidence.LogLine
	Findings []findingView
	Files    []fileView
}

type commandView struct {
	evidence.Exchange
	Time string
}

type fileView struct {
	Name, Link string
	Image      template.URL
}

// of renders the commands of the first step, and what all of them left.
func (d *details) of(steps evidence.Failure) rendered {
	var attached []evidence.Attachment
	var findings []evidence.Finding
	for _, step := range steps {
		attached = append(attached, d.attached[step.ID]...)
		findings = append(findings, last(d.findings[step.Name], recapFindings)...)
	}
	commands, lines := steps[0].Commands, logLines(steps)
	if len(commands)+len(lines)+len(attached)+len(findings) == 0 {
		return ""
	}
	if d.text > detailBudget {
		return `<p class="more">See the command traces and logs.</p>`
	}
	view := detailView{Earlier: steps[0].CommandCount, Findings: findingViews(findings)}
	for _, command := range commands {
		view.Earlier -= command.Times
		shown := commandView{*command, duration(command.Seconds) + times(command)}
		shown.Actor, shown.Command, shown.Answer = oneLine(shown.Actor), oneLine(shown.Command), Sanitize(shown.Answer)
		view.Commands = append(view.Commands, shown)
	}
	for _, line := range lines {
		view.Log = append(view.Log, evidence.LogLine{Actor: oneLine(line.Actor), Text: oneLine(line.Text)})
	}
	imagesBefore := d.images
	for _, attachment := range last(attached, stepFiles) {
		view.Files = append(view.Files, fileView{oneLine(attachment.File), link(attachment.File), d.image(attachment)})
	}
	var p page
	p.section("detail", view)
	d.text += p.Len() - (d.images - imagesBefore)
	return rendered(p.String())
}

// image is a screenshot as a data URL, or "" if the page can only link to it.
func (d *details) image(attachment evidence.Attachment) template.URL {
	if attachment.Kind != evidence.Screenshot {
		return ""
	}
	path := filepath.Join(d.dir, filepath.FromSlash(attachment.File))
	if info, err := os.Stat(path); err != nil || info.Size()*4/3 > int64(imageBudget-d.images) {
		return ""
	}
	content, err := os.ReadFile(path)
	if err != nil || !bytes.HasPrefix(content, []byte("\x89PNG")) {
		return ""
	}
	// html/template spends five bytes on each "+".
	address := "data:image/png;base64," + base64.StdEncoding.EncodeToString(content)
	d.images += len(address) + 4*strings.Count(address, "+")
	return template.URL(address)
}
