package bindings

import (
	"slices"
	"testing"

	"vtlua/lua/vm"
	"vtlua/stdlib/reference"
)

func TestTheDefinitionsAreTheBindings(t *testing.T) {
	defined := reference.Read()
	// Every class of objects belongs here.
	bound := map[string][]string{
		actorClass.Name: actorClass.Names(), gameClass.Name: gameClass.Names(), replyClass.Name: replyClass.Names(),
		spyClass.Name:  spyClass.Names(),
		planClass.Name: planClass.Names(), pinnedFileClass.Name: pinnedFileClass.Names(), regressionClass.Name: regressionClass.Names(),
	}
	for _, module := range append(new(Env).Modules(), vm.JSON) {
		bound[module.Name] = module.Names()
	}
	// The assertions, the spies, the test vocabulary and the simulator's mod are compared in their own packages.
	compared := map[*reference.Entry]bool{defined.Class("assert"): true, defined.Class("sim.Mod"): true}
	for _, name := range []string{"vt.LuaSpy", "vt.Spies", "vt.Stubs", "vt.Mocks"} {
		compared[defined.Class(name)] = true
	}
	for name, members := range bound {
		compareNames(t, name, members, defined.Members(name))
		compared[defined.Class(name)] = true
	}
	for _, class := range defined.Types {
		if len(class.Functions) > 0 && !compared[class] {
			t.Errorf("%s is defined, and this test knows no such module or class", class.Name)
		}
	}
}

func compareNames(t *testing.T, owner string, bound, defined []string) {
	t.Helper()
	for _, name := range bound {
		if !slices.Contains(defined, name) {
			t.Errorf("%s has %s, which stdlib/definitions lacks", owner, name)
		}
	}
	for _, name := range defined {
		if !slices.Contains(bound, name) {
			t.Errorf("stdlib/definitions gives %s a %s, which the bindings lack", owner, name)
		}
	}
}
