package main

import (
	"fmt"

	"vtlua/app/repl"
	"vtlua/bindings"
	"vtlua/lua/runner"
)

// hold returns what opens a prompt at the first failure of a pass over the tests.
func (a *app) hold(e *bindings.Env) func(runner.Info, error) {
	held := false
	return func(test runner.Info, failure error) {
		// A session that did not boot has left nothing to look at.
		if held || a.work.Err() != nil || test.Session != "" && len(e.Games.Members()) == 0 {
			return
		}
		held = true
		defer e.Run.Hold()()
		// The prompt takes the fatal errors that it meets, and these are the test's.
		if fatal := e.Run.Verdict(nil); fatal != nil {
			defer e.Run.Fatal(fatal)
		}
		fmt.Fprint(a.terminal, e.Run.Secrets.Redact(fmt.Sprintf("\nHolding at the failure of %q:\n%v\n", test.Name, failure)))
		_ = a.prompt(e, repl.Options{}) // it has shown its errors, and the test has failed anyway
	}
}
