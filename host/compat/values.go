package compat

import (
	"slices"

	"vtlua/host/formats/dotnet"
)

// The values that evaluate knows are a string, an int64, a *dotnet.TypeRef for
// typeof, and these three. nil is any other.
type (
	null  struct{}
	array struct{ items []any }
	// call is one that reflects, with those of its arguments that are literal. The object of an instance method comes first.
	call struct {
		in        *dotnet.Method
		called    *dotnet.MemberRef
		arguments []any
		found     *dotnet.Method // what it returns, once that is known
	}
)

// maxItems bounds an array of types, which names one method's parameters.
const maxItems = 256

// argument is the value at i if it is a T.
func argument[T any](values []any, i int) (value T) {
	if i >= 0 && i < len(values) {
		value, _ = values[i].(T)
	}
	return value
}

// methodAt is the method that the lookup at i has found, or nil.
func methodAt(values []any, i int) *dotnet.Method {
	if lookup := argument[*call](values, i); lookup != nil {
		return lookup.found
	}
	return nil
}

// stack is the top of a method's stack. What lies below it is not known.
type stack []any

func (s *stack) push(value any) {
	if value != nil || len(*s) > 0 {
		*s = append(*s, value)
	}
}

func (s *stack) drop(n int) { *s = (*s)[:max(0, len(*s)-n)] }

func (s *stack) pop() any {
	value := argument[any](*s, len(*s)-1)
	s.drop(1)
	return value
}

// arguments pops n values. A string waits as its instruction until here, since few are ever needed.
func (s *stack) arguments(n int) []any {
	values := make([]any, n)
	for i := n - 1; i >= 0; i-- {
		values[i] = s.pop()
		if in, isString := values[i].(dotnet.Instruction); isString {
			values[i] = in.Text()
		}
	}
	return values
}

// reflectingCalls lists a mod's lookups and its calls of Harmony.
func reflectingCalls(mod *dotnet.Assembly) (calls []*call) {
	var reflecting []*dotnet.MemberRef
	for _, m := range mod.MemberRefs() {
		if reflects(m) {
			reflecting = append(reflecting, m)
		}
	}
	for _, m := range mod.Users(reflecting...) {
		calls = append(calls, evaluate(m)...)
	}
	return calls
}

// evaluate finds a method's calls. It follows no branch: where paths meet, and
// at an instruction that it does not know, it forgets the stack.
func evaluate(m *dotnet.Method) (calls []*call) {
	var joins []int
	stores := map[int64]int{}
	for in := range m.Instructions {
		switch joins = append(joins, in.Targets()...); in.Op {
		case dotnet.Stloc:
			stores[in.Operand]++
		case dotnet.Ldloca:
			stores[in.Operand] += 2
		}
	}
	slices.Sort(joins)
	var s stack
	locals := map[int64]any{} // those that are set in one place
	for in := range m.Instructions {
		for ; len(joins) > 0 && joins[0] <= in.Offset; joins = joins[1:] {
			s = s[:0]
		}
		switch in.Op {
		case dotnet.Nop:
		case dotnet.Ldnull:
			s.push(null{})
		case dotnet.LdcI4:
			s.push(in.Operand)
		case dotnet.Ldstr:
			s.push(in)
		case dotnet.Ldarg, dotnet.Ldarga, dotnet.Ldloca:
			s.push(nil)
		case dotnet.Ldloc:
			s.push(locals[in.Operand])
		case dotnet.Stloc:
			if value := s.pop(); value != nil && stores[in.Operand] == 1 {
				locals[in.Operand] = value
			}
		case dotnet.Dup:
			s.push(argument[any](s, len(s)-1))
		case dotnet.Pop:
			s.drop(1)
		case dotnet.Ldfld:
			s.drop(1)
			s.push(nil)
		case dotnet.Ldsfld:
			s.push(staticValue(in))
		case dotnet.Ldtoken:
			if t := in.Type(); t != nil {
				s.push(t)
			} else {
				s.push(nil)
			}
		case dotnet.Newarr:
			if size, known := s.pop().(int64); known && size >= 0 && size <= maxItems {
				s.push(&array{make([]any, size)})
			} else {
				s.push(nil)
			}
		case dotnet.StelemRef:
			value, index := s.pop(), s.pop()
			if a, isArray := s.pop().(*array); isArray {
				if i, known := index.(int64); known && i >= 0 && i < int64(len(a.items)) {
					a.items[i] = value
				} else {
					clear(a.items)
				}
			}
		case dotnet.Call, dotnet.Callvirt, dotnet.Newobj:
			if len(s) == 0 && !in.Foreign() {
				continue
			}
			if made := s.call(in); made != nil {
				made.in, calls = m, append(calls, made)
			}
		default:
			s = s[:0]
		}
	}
	return calls
}

// call gives nil unless the call reflects.
func (s *stack) call(in dotnet.Instruction) (made *call) {
	called := in.Member()
	if called == nil || called.Signature == nil || len(called.Signature.Parameters) > maxItems {
		*s = nil
		return nil
	}
	count := len(called.Signature.Parameters)
	if called.Signature.Instance && in.Op != dotnet.Newobj {
		count++
	}
	var result any
	switch {
	case reflects(called):
		made = &call{called: called, arguments: s.arguments(count)}
		result = made
	case called.Owner.Is("System.Type") && count == 1:
		result = typeValue(called.Name, s.pop())
	case called.Owner.Is("System.Array") && called.Name == "Empty":
		result = &array{}
	default:
		s.drop(count)
	}
	if in.Op == dotnet.Newobj || !called.Signature.Returns.Is("System.Void") {
		s.push(result)
	}
	return made
}

func staticValue(in dotnet.Instruction) any {
	if in.Foreign() {
		if field := in.Member(); field != nil && field.Owner.Is("System.Type") && field.Name == "EmptyTypes" {
			return &array{}
		}
	}
	return nil
}

// typeValue is the result of those methods of System.Type with which code spells a type.
func typeValue(method string, of any) any {
	switch t, isType := of.(*dotnet.TypeRef); {
	case !isType:
	case method == "GetTypeFromHandle":
		return t
	case method == "MakeByRefType" && t.Kind != dotnet.ByReference:
		return &dotnet.TypeRef{Kind: dotnet.ByReference, Element: t}
	case method == "MakeArrayType" && t.Element == nil:
		return &dotnet.TypeRef{Kind: dotnet.Array, Element: t}
	}
	return nil
}

// typeList reads a list of types. It is not ok if one of them is not literal.
func typeList(items []any) (types []*dotnet.TypeRef, ok bool) {
	types = make([]*dotnet.TypeRef, len(items))
	for i := range items {
		if types[i] = argument[*dotnet.TypeRef](items, i); types[i] == nil {
			return nil, false
		}
	}
	return types, true
}
