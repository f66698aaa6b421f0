package report

import (
	"bytes"
	"embed"
	"html/template"
	"net/url"
	"sync"

	"vtlua/host/run/evidence"
)

// The page is a file per section, each parsed when first needed: most of the
// time of a short run would otherwise go to sections that it does not have.
//
//go:embed page
var pageFiles embed.FS

var sections sync.Map // name → *template.Template

type page struct{ bytes.Buffer }

func (p *page) section(name string, view any) {
	parsed, ok := sections.Load(name)
	if !ok {
		parsed = template.Must(template.New(name).Parse(string(pageFile(name + ".html"))))
		sections.Store(name, parsed)
	}
	if err := parsed.(*template.Template).Execute(p, view); err != nil {
		panic(err) // only a mistake in the embedded template can fail
	}
}

func pageFile(name string) []byte {
	content, _ := pageFiles.ReadFile("page/" + name) // embedded
	return content
}

// heading is the top of a page.
type heading struct {
	Name, Verdict, Totals string
	Passed                bool
	Notes                 []string
}

func writePage(folder *evidence.Folder, name string, top heading, body func(*page)) error {
	var p page
	p.Write(pageFile("head.html"))
	p.section("heading", top)
	body(&p)
	p.WriteString("</main>\n</body>\n</html>\n")
	return folder.Render(name, p.Bytes())
}

// Page returns the handler that writes report.html when the run concludes.
func Page(folder *evidence.Folder) evidence.Handler {
	return func(event evidence.Event) {
		if event.Kind != evidence.Concluded {
			return
		}
		result := event.Result
		top := heading{Name: oneLine(result.Name), Verdict: string(result.Verdict()), Passed: result.Passed, Totals: totals(result)}
		if top.Notes = notes(result.Notice); result.WorldReused {
			top.Notes = append(top.Notes, reusedNote)
		}
		// The folder remembers a failure, and the run concludes again.
		_ = writePage(folder, evidence.PageFile, top, func(p *page) { newRunPage(p, result).write() })
	}
}

func notes(texts ...string) []string {
	var shown []string
	for _, text := range texts {
		if text != "" {
			shown = append(shown, errorText(text))
		}
	}
	return shown
}

// link addresses a file below the page's folder.
func link(relative string) string { return "./" + (&url.URL{Path: relative}).EscapedPath() }
