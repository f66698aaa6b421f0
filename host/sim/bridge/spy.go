package bridge

import (
	"fmt"
	"slices"
	"strings"
)

const maxCalls = 10000

type spy struct {
	owner  *connection
	class  *Class
	method string
	calls  []fields
	lost   string
}

func (c *connection) addSpy(name string) (fields, error) {
	name, _, oneOverload := strings.Cut(name, "(")
	dot := strings.LastIndex(name, ".")
	on, err := c.target(fields{"type": name[:max(dot, 0)]}, false)
	if err != nil {
		return nil, err
	}
	method := name[dot+1:]
	if slices.ContainsFunc(on.Class.lineage(), func(class *Class) bool { return c.server.Game.Inlined(class.Name, method, oneOverload) }) {
		return nil, refuse("inlined", "Mono may have inlined %s, so a spy could miss calls", name)
	}
	if m := on.members()[method]; m == nil {
		_, err := on.member(method)
		return nil, err
	} else if !m.Reported {
		return nil, notSimulated("a spy on " + name)
	}
	s := &spy{owner: c, class: on.Class, method: method}
	c.spies, c.classes.spies = append(c.spies, s), append(c.classes.spies, s)
	return fields{"spy": len(c.spies) - 1}, nil
}

func (c *connection) releaseAll() {
	c.release()
	c.spies, c.classes.spies = nil, slices.DeleteFunc(c.classes.spies, func(s *spy) bool { return s.owner == c })
}

// Report tells the spies of a call that begins on an object of this class, or
// with a nil self on the class. The caller passes its outcome to the returned function.
func (c *Class) Report(method string, self any, parameters []string, args ...any) (finish func(result any, err error)) {
	calls := map[*spy]fields{}
	for _, s := range c.classes.spies {
		if s.method != method || !c.Is(s.class) {
			continue
		}
		recorded := []any{}
		for _, arg := range args {
			recorded = append(recorded, s.owner.record(arg, 0))
		}
		calls[s] = fields{"method": c.short() + "." + method + "(" + strings.Join(parameters, ", ") + ")",
			"instance": s.owner.record(self, 0), "names": parameters, "args": recorded}
	}
	return func(result any, err error) {
		for s, call := range calls {
			if call["result"] = s.owner.record(result, 0); err != nil {
				call["error"] = describe(err)
			}
			if len(s.calls) < maxCalls {
				s.calls = append(s.calls, call)
			} else {
				s.lost = fmt.Sprintf("the spy is full after %d calls", maxCalls)
			}
			s.owner.server.Game.Wake()
		}
	}
}

// page is the reply to a request for calls, or nil while it should wait.
func (s *spy) page(from int, timeIsUp bool) fields {
	const most = 500
	if from = min(from, len(s.calls)); from == len(s.calls) && s.lost == "" && !timeIsUp {
		return nil
	}
	end := min(from+most, len(s.calls))
	reply := fields{"calls": append([]fields{}, s.calls[from:end]...), "more": end < len(s.calls)}
	if end == len(s.calls) {
		reply["lost"] = s.lost
	}
	return reply
}
