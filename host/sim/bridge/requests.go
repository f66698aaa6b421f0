package bridge

import (
	"errors"
	"maps"
	"slices"
	"strings"
)

// request has the fields of every kind of request.
type request struct {
	ID, Stamp              int
	Op, Name, Token        string
	On                     fields
	Args                   []any
	Count, Spy, From, Wait int
}

const maxItems = 100000

// run answers a request that takes no time.
func (c *connection) run(r request) (fields, error) {
	path, static := r.On["type"].(string)
	switch {
	case r.Op == "release":
		c.releaseAll()
		return fields{}, nil
	case r.Op == "spy":
		return c.addSpy(r.Name)
	case r.Op == "members":
		return c.members(r.On), nil
	case r.Op == "get" && static:
		inner := strings.TrimPrefix(path+"."+r.Name, ".")
		outer := c.classes.find(path)
		if (outer == nil || outer.all(nil)[r.Name] == nil) && (c.classes.find(inner) != nil || c.classes.within(inner) != nil) {
			return fields{"type": inner}, nil
		} else if outer == nil {
			return nil, notSimulated("the type " + inner)
		}
	}
	on, err := c.target(r.On, r.Op == "alive" || r.Op == "is")
	if err == nil {
		err = c.decodeArguments(r.Args)
	}
	if err != nil {
		return nil, err
	}
	reply, err := c.act(on, r)
	if err == nil && on.Class.Struct && on.Self != nil {
		reply["fields"] = c.fieldsOf(on, c.encode)
	}
	return reply, err
}

func (c *connection) act(on Object, r request) (fields, error) {
	array, isBytes := on.Self.(*byteArray)
	switch r.Op {
	case "get":
		return c.get(on, r.Name)
	case "set":
		return fields{}, c.set(on, r.Name, r.Args)
	case "call":
		return c.call(on, r.Name, r.Args)
	case "new", "index", "setindex":
		return c.call(on, map[string]string{"new": "new", "index": "get_Item", "setindex": "set_Item"}[r.Op], r.Args)
	case "fields":
		return fields{"fields": c.fieldsOf(on, c.encode)}, nil
	case "alive":
		return c.values(!on.destroyed()), nil
	case "is":
		other, err := c.target(fields{"type": r.Name}, false)
		return c.values(on.Class.Is(other.Class)), err
	case "bytes":
		if !isBytes {
			return nil, refuse("bad_value", "%s is no byte[]", on.Class.short())
		}
		return fields{"bytes": array.bytes}, nil
	case "list":
		if on.Class.Contents == nil {
			return nil, refuse("bad_value", "%s is no collection", on.Class.short())
		} else if _, items := on.Class.Contents(on.Self); len(items) > maxItems {
			return nil, refuse("too_large", "the %s has more than %d items", on.Class.short(), maxItems)
		}
		return contentsOf(on, fields{}, c.encode), nil
	}
	return nil, refuse("bad_request", "there is no request %s", r.Op)
}

func (c *connection) values(values ...any) fields {
	encoded := []any{}
	for _, value := range values {
		encoded = append(encoded, c.encode(value))
	}
	return fields{"values": encoded}
}

func (o Object) members() map[string]*Member {
	if o.Self == nil {
		return o.Class.all(nil)
	}
	members := common(o)
	maps.Copy(members, o.Class.all(o.Self))
	return members
}

func (o Object) member(name string) (*Member, error) {
	members := o.members()
	switch m := members[name]; {
	case m != nil && (m.Static || o.Self != nil):
		return m, nil
	case m != nil:
		return nil, refuse("not_static", "%s.%s is not static", o.Class.short(), name)
	case o.Class.Complete:
		return nil, refusal{"no_member", o.Class.short() + " has no member " + name, slices.Sorted(maps.Keys(members)), name}
	}
	return nil, notSimulated(o.Class.short() + "." + name)
}

func (c *connection) get(on Object, name string) (fields, error) {
	m, err := on.member(name)
	if copied, ok := on.Self.(*collection); err != nil && ok && copied.keys != nil {
		return c.call(on, "get_Item", []any{name})
	} else if err != nil {
		return nil, err
	} else if m.Get != nil {
		value, err := c.classes.get(on, m)
		return c.values(value), err
	}
	var owners []string
	for _, class := range on.Class.lineage() {
		owners = append(owners, class.Name)
	}
	if on.Class.Contents != nil {
		owners = append(owners, "System.Collections.ICollection")
	}
	return fields{"owners": append(owners, "System.Object")}, nil
}

func (c *connection) set(on Object, name string, args []any) error {
	m, err := on.member(name)
	if err != nil {
		return err
	} else if m.Set == nil {
		return notSimulated("setting " + on.Class.short() + "." + name)
	} else if !m.Static {
		args = append([]any{on.Self}, args...)
	}
	_, fits, err := c.classes.invoke(m.Set, args, 0)
	if !fits {
		return refuse("bad_value", "the value cannot become the type of %s", name)
	}
	return err
}

func (c *connection) call(on Object, name string, args []any) (fields, error) {
	m, err := on.member(name)
	if err != nil {
		return nil, err
	}
	results, err := c.classes.call(on, name, m, args)
	return c.values(results...), err
}

func (c *connection) members(on fields) fields {
	var names, methods []string
	if path, static := on["type"].(string); static {
		names = c.classes.within(path)
	}
	if o, err := c.target(on, true); err == nil {
		for name, m := range o.members() {
			if m.Static == (o.Self == nil) && m.Get != nil {
				names = append(names, name)
			} else if m.Static == (o.Self == nil) && name != "new" && !strings.HasPrefix(name, "get_") && !strings.HasPrefix(name, "op_") {
				methods = append(methods, name)
			}
		}
	}
	return fields{"names": names, "methods": methods}
}

// describe gives an error its form on the wire.
func describe(err error) any {
	var refused refusal
	if errors.As(err, &refused) {
		return refused
	}
	thrown := Exception{"System.Exception", err.Error()}
	errors.As(err, &thrown)
	return fields{"code": "threw", "exception": thrown.Type, "stack": "  at the simulator",
		"message": thrown.Type[strings.LastIndex(thrown.Type, ".")+1:] + ": " + thrown.Message}
}
