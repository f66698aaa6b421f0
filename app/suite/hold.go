package suite

import (
	"context"
	"fmt"
	"vtlua/app"
	"vtlua/app/repl"
	"vtlua/bindings"
	"vtlua/host/run"
	"vtlua/lua/runner"
	"vtlua/lua/vm"
)

// holdAtFailure returns what opens a prompt at the first failure of a pass over the tests.
func holdAtFailure(a *app.App, e *bindings.Env) func(context.Context, runner.Info, error, vm.Locals) {
	held := false
	return func(ctx context.Context, test runner.Info, failure error, locals vm.Locals) {
		// A session that did not boot has left nothing to look at.
		if held || a.Work.Err() != nil || test.Session != "" && len(e.Games.List()) == 0 {
			return
		}
		held = true
		defer e.Run.Hold()()
		_ = e.Games.Verdict(ctx, nil) // what has struck the games so far is the test's, and not the prompt's
		fmt.Fprint(a.Terminal, e.Run.Secrets.Redact(fmt.Sprintf("\nHolding at the failure of %q:\n%v\n", test.Name, failure)))
		// The prompt has no deadline. It has shown its errors, and the test has failed anyway.
		_ = repl.Open(run.In(ctx).Context(a.Work), a, e, repl.Options{Held: locals})
	}
}
