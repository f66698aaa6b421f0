package report

import (
	"bytes"
	"encoding/base64"
	"html/template"
	"os"
	"path/filepath"
	"regexp"
	"slices"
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
	findings     map[int][]evidence.Finding
	text, images int // bytes so far
}

func newDetails(result *evidence.Result) *details {
	d := &details{dir: result.Dir, attached: map[int][]evidence.Attachment{}, findings: map[int][]evidence.Finding{}}
	for _, attachment := range result.Evidence {
		d.attached[attachment.Step] = append(d.attached[attachment.Step], attachment)
	}
	for _, finding := range result.Findings {
		if !finding.Folded {
			d.findings[finding.Step] = append(d.findings[finding.Step], finding)
		}
	}
	return d
}

type detailView struct {
	Commands []commandView
	Earlier  int
	Traces   []fileView
	Printed  string
	Logs     []logView
	Findings []findingView
	Files    []fileView
}

type commandView struct {
	evidence.Exchange
	Time string
}

type logView struct {
	Actor, Text string
	File        fileView
	Shown, All  int
}

type fileView struct {
	Name, Link string
	Image      template.URL
}

func fileOf(relative string) fileView { return fileView{Name: oneLine(relative), Link: link(relative)} }

// of renders what happened during a failure's subject, and what its steps left.
func (d *details) of(f failure) rendered {
	var attached []evidence.Attachment
	var findings []evidence.Finding
	for _, step := range slices.Compact(append([]*evidence.StepResult{f.cause, f.subject}, f.others...)) {
		attached = append(attached, d.attached[step.ID]...)
		findings = append(findings, last(d.findings[step.ID], recapFindings)...)
	}
	subject, logs := f.subject, f.logs()
	if len(subject.Commands)+len(subject.Printed)+len(logs)+len(attached)+len(findings) == 0 {
		return ""
	}
	if d.text > detailBudget {
		return `<p class="more">See the command traces and logs.</p>`
	}
	view := detailView{Earlier: subject.CommandCount, Printed: Sanitize(subject.Printed), Findings: findingViews(findings)}
	for _, command := range subject.Commands {
		view.Earlier -= command.Times
		shown := commandView{*command, duration(command.Seconds) + times(command)}
		shown.Actor, shown.Command, shown.Answer = oneLine(shown.Actor), oneLine(shown.Command), Sanitize(shown.Answer)
		if view.Commands = append(view.Commands, shown); !slices.Contains(view.Traces, fileOf(command.Trace)) {
			view.Traces = append(view.Traces, fileOf(command.Trace))
		}
	}
	for _, log := range logs {
		view.Logs = append(view.Logs, logView{oneLine(log.Actor), Sanitize(strings.Join(log.Lines, "\n")), fileOf(log.File), len(log.Lines), log.Earlier + len(log.Lines)})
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

// linked is text in which each file of the evidence is named from its folder, as a link.
func (d *details) linked(text string) (parts []fileView) {
	for i, piece := range strings.Split(errorText(text), Sanitize(d.dir+string(filepath.Separator))) {
		if name := evidenceFile.FindString(piece); i > 0 && name != "" {
			parts, piece = append(parts, fileOf(filepath.ToSlash(name))), piece[len(name):]
		}
		parts = append(parts, fileView{Name: piece})
	}
	return parts
}

var evidenceFile = regexp.MustCompile(`^[\w./\\-]*\w`)
