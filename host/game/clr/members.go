package clr

import (
	"context"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/game/wire"
)

// ask sends a request about a target, with arguments.
func (c *Client) ask(ctx context.Context, on Target, r request, args ...Value) (answer *reply, err error) {
	if r.On, err = c.encode(on); err != nil {
		return nil, err
	}
	if r.Args, err = c.encodeAll(args); err == nil && len(args) > 0 {
		err = checkSize(r.Args)
	}
	if err == nil {
		err = checkName(r.Name)
	}
	if err != nil {
		return nil, fault.At(shorten(r.text), err)
	}
	if answer, err = c.send(ctx, r); err != nil {
		return nil, err
	}
	if o, ok := on.(*Object); ok && o.Struct && !o.Recorded && answer.Fields != nil && r.Op != "fields" {
		o.fields = c.decodeFields(answer.Fields, o.name)
	}
	for i, value := range answer.Values {
		answer.Values[i] = c.decode(value, r.text)
	}
	return answer, nil
}

// one is ask for a request that has exactly one result.
func (c *Client) one(ctx context.Context, on Target, r request, args ...Value) (Value, error) {
	answer, err := c.ask(ctx, on, r, args...)
	if err != nil {
		return nil, err
	}
	return only(answer, r)
}

func only(answer *reply, r request) (Value, error) {
	if len(answer.Values) != 1 {
		return nil, fault.New(fault.Failed, "%w: %s gave %d values", wire.ErrGarbled, r.text, len(answer.Values))
	}
	return answer.Values[0], nil
}

func member(on Target, separator, name string) string {
	if on == Type("") {
		return name
	}
	return on.String() + separator + name
}

// Get reads a field or a property, or finds a method, a nested type or a namespace's member.
func (c *Client) Get(ctx context.Context, on Target, name string) (Value, error) {
	key := "static " + member(on, ".", name)
	if o, ok := on.(*Object); ok {
		if value, known := o.fields[name]; known {
			return value, nil
		} else if o.Recorded && !o.Struct {
			return o.recordedMember(name)
		} else if err := o.usable(); err != nil {
			return nil, err
		}
		key = o.Class + "." + name
	}
	if known := c.names[key]; known != nil {
		return known, nil
	}
	r := request{Op: "get", Name: name, text: member(on, ".", name), read: true}
	answer, err := c.ask(ctx, on, r)
	switch {
	case err != nil:
		return nil, err
	case answer.Type != "":
		c.names[key] = Type(answer.Type)
	case answer.Owners != nil:
		c.names[key] = &Method{Name: name, owners: answer.Owners}
	default:
		return only(answer, r)
	}
	return c.names[key], nil
}

// Set writes a field or a property.
func (c *Client) Set(ctx context.Context, on Target, name string, value Value) error {
	if err := requireLive(on, "set"); err != nil {
		return err
	}
	_, err := c.ask(ctx, on, request{Op: "set", Name: name, text: member(on, ".", name) + " = " + Show(value)}, value)
	return err
}

// Call returns the method's result, unless it is void, and then its out and ref parameters.
func (c *Client) Call(ctx context.Context, on Target, m *Method, args []Value) ([]Value, error) {
	separator := ":"
	if _, static := on.(Type); static {
		separator = "."
	}
	r := request{Op: "call", Name: m.Name, text: member(on, separator, m.Name) + "(" + Show(args...) + ")", read: c.isQuery(m.owners, m.Name)}
	if len(m.owners) > 0 {
		r.query = m.owners[0][strings.LastIndex(m.owners[0], ".")+1:] + "." + m.Name
	}
	answer, err := c.ask(ctx, on, r, args...)
	if err != nil {
		return nil, err
	}
	return answer.Values, nil
}

// New calls a constructor.
func (c *Client) New(ctx context.Context, t Type, args []Value) (Value, error) {
	name, _, _ := strings.Cut(string(t), "<")
	return c.one(ctx, t, request{Op: "new", text: string(t) + "(" + Show(args...) + ")", read: c.isQuery([]string{name}, "new"), query: name + ".new"}, args...)
}

// Index reads an indexer or an array, which counts from 0 as in C#.
func (c *Client) Index(ctx context.Context, o *Object, key Value) (Value, error) {
	if o.Recorded && !o.Struct {
		return o.recordedItem(key)
	}
	return c.one(ctx, o, request{Op: "index", text: o.name + "[" + Show(key) + "]", read: true}, key)
}

// SetIndex writes an indexer or an array.
func (c *Client) SetIndex(ctx context.Context, o *Object, key, value Value) error {
	if err := requireLive(o, "set"); err != nil {
		return err
	}
	_, err := c.ask(ctx, o, request{Op: "setindex", text: o.name + "[" + Show(key) + "] = " + Show(value)}, key, value)
	return err
}

// Length is an array's Length, or any other collection's Count.
func (c *Client) Length(ctx context.Context, o *Object) (Value, error) {
	if strings.HasSuffix(o.Class, "[]") {
		return c.Get(ctx, o, "Length")
	}
	return c.Get(ctx, o, "Count")
}

// Operate applies one of a struct's or a class's operators, such as op_Addition.
func (c *Client) Operate(ctx context.Context, o *Object, operator string, operands []Value) (Value, error) {
	return c.one(ctx, o, request{Op: "call", Name: operator, text: o.Class + "." + operator + "(" + Show(operands...) + ")", read: true}, operands...)
}

// Text is what the object's ToString returns.
func (c *Client) Text(ctx context.Context, o *Object) (Value, error) {
	return c.one(ctx, o, request{Op: "call", Name: "ToString", text: o.name + ":ToString()", read: true})
}

// Copy reads a whole collection in one request.
func (c *Client) Copy(ctx context.Context, o *Object) (*Contents, error) {
	if o.contents != nil {
		return o.contents, nil
	} else if err := requireLive(o, "listed"); err != nil {
		return nil, err
	}
	answer, err := c.ask(ctx, o, request{Op: "list", text: "clr.list(" + o.name + ")", read: true})
	if err != nil {
		return nil, err
	}
	if answer.Items == nil || answer.Keys != nil && len(answer.Keys) != len(answer.Items) {
		return nil, fault.New(fault.Failed, "%w: the copy of %s lacks items", wire.ErrGarbled, o.name)
	}
	return c.decodeContents(answer.Items, answer.Keys, o.name), nil
}

// Fields reads all of an object's fields, or a type's static ones, in one request. It runs no property.
func (c *Client) Fields(ctx context.Context, on Target) (map[string]Value, error) {
	if o, ok := on.(*Object); ok && o.fields != nil {
		return o.fields, nil
	} else if err := requireLive(on, "read"); err != nil {
		return nil, err
	}
	answer, err := c.ask(ctx, on, request{Op: "fields", text: "clr.fields(" + on.String() + ")", read: true})
	if err != nil {
		return nil, err
	}
	return c.decodeFields(answer.Fields, on.String()), nil
}

// Bytes copies a byte array.
func (c *Client) Bytes(ctx context.Context, o *Object) (string, error) {
	if o.bytes != nil {
		return *o.bytes, nil
	} else if err := requireLive(o, "read"); err != nil {
		return "", err
	}
	answer, err := c.ask(ctx, o, request{Op: "bytes", text: "clr.bytes(" + o.name + ")", read: true})
	if err != nil {
		return "", err
	}
	return c.actor.Secrets().ForScript(string(answer.Bytes)), nil
}

// Alive is false once Unity has destroyed the object.
func (c *Client) Alive(ctx context.Context, o *Object) (Value, error) {
	return c.one(ctx, o, request{Op: "alive", text: "clr.alive(" + o.name + ")", read: true})
}

// Is is C#'s `is`.
func (c *Client) Is(ctx context.Context, o *Object, t Type) (Value, error) {
	return c.one(ctx, o, request{Op: "is", Name: string(t), text: "clr.is(" + o.name + ", " + string(t) + ")", read: true})
}

// Members lists the names that can follow a target: its methods, and the rest.
func (c *Client) Members(ctx context.Context, on Target) (data, methods []string, err error) {
	answer, err := c.ask(ctx, on, request{Op: "members", text: "the members of " + on.String(), read: true})
	if err != nil {
		return nil, nil, err
	}
	return answer.Names, answer.Methods, nil
}
