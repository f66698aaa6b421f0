package main

import (
	"os"
	"path/filepath"
	"sync"

	"vtlua/app/repl"
	"vtlua/app/watch"
	"vtlua/bindings"
	"vtlua/host/config/project"
)

// watch reads the project itself, since a broken one must not end it.
func (c testCommand) watch(a *app, suite bindings.Suite, j job, failed *failedFiles) error {
	r, err := a.startRun(j)
	if err != nil {
		return err
	}
	keys := watch.ReadKeys(os.Stdin)
	e := bindings.NewEnv(r, nil)
	options := watch.Options{Name: j.name, Paths: c.paths(), Suite: suite, ProjectFile: j.projectFile, Terminal: a.terminal, Keys: keys, Record: failed.record}
	options.Load = func() (p *project.Project, further []string, err error) {
		if err = a.loadProject(j.projectFile); err != nil {
			return nil, nil, err
		}
		r.Machine = sync.OnceValues(a.machine) // it depends on the project
		if p = a.project; p != nil {
			further = append(bindings.Required(a.work, j.projectFile), filepath.Join(p.Dir, "environments.json"))
			if sim := p.Sim.In(p.Dir); a.Sim && p.Sim != "" {
				further = append(append(further, sim), bindings.Required(a.work, sim)...)
			}
		}
		return p, further, c.checkSession(p)
	}
	options.Prompt = func() error { return a.prompt(e, repl.Options{Input: keys}) }
	err = r.Supervise(a.work, func() error { return watch.Run(a.work, e, options) })
	keys.Close()
	return exitCode(r.Finish(err).ExitCode)
}
