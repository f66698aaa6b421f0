package bindings

import (
	"slices"
	"strings"
	"testing"

	"vtlua/bindings/assertions"
	"vtlua/bindings/runner"
	"vtlua/bindings/vm"
	"vtlua/stdlib/reference"
)

func TestTheDefinitionsAreTheBindings(t *testing.T) {
	defined := reference.Read()
	// Every class of objects belongs here.
	bound := map[string][]string{
		actorClass.Name: actorClass.Names(), gameClass.Name: gameClass.Names(), replyClass.Name: replyClass.Names(),
		planClass.Name: planClass.Names(), pinnedFileClass.Name: pinnedFileClass.Names(),
	}
	for _, module := range append(new(Env).Modules(), vm.JSON) {
		bound[module.Name] = module.Names()
	}
	compared := map[*reference.Entry]bool{defined.Class("assert"): true, defined.Class("sim.Mod"): true} // below, and in simmod
	for name, members := range bound {
		compare(t, name, members, defined.Members(name))
		compared[defined.Class(name)] = true
	}
	for _, class := range defined.Types {
		if len(class.Functions) > 0 && !compared[class] {
			t.Errorf("%s is defined, and this test knows no such module or class", class.Name)
		}
	}
	var vocabulary []string
	for _, function := range defined.Globals {
		vocabulary = append(vocabulary, function.Name)
	}
	compare(t, "the test vocabulary", runner.Names(), vocabulary)
}

// An assertion is defined under its usual modifiers, as is_true for true.
func TestTheDefinitionsAreTheAssertions(t *testing.T) {
	var defined []string
	for _, name := range reference.Read().Members("assert") {
		words := slices.DeleteFunc(strings.Split(name, "_"), func(word string) bool {
			return slices.Contains([]string{"is", "are", "was", "has", "does", "not", "no", "message"}, word)
		})
		if len(words) > 0 {
			defined = append(defined, strings.Join(words, "_"))
		}
	}
	compare(t, "assert", assertions.Names(), defined)
}

func compare(t *testing.T, owner string, bound, defined []string) {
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
