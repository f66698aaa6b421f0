package clr

import (
	"maps"
	"slices"

	"vtlua/host/base/fault"
)

// A recorded object answers only from what a spy copied at the call. To ask the
// game for the rest would pass the present off as the past.

const useLive = "clr.live(object) is the object as it is now"

// Live is the object itself, where o is a spy's record of it.
func (o *Object) Live() (*Object, error) {
	if err := o.usable(); err != nil || !o.Recorded || o.Struct {
		return o, err
	}
	return o.scope.intern(&Object{Class: o.Class, client: o.client, scope: o.scope, id: o.id, name: o.name}), nil
}

func requireLive(on Target, verb string) error {
	if o, ok := on.(*Object); ok && o.Recorded {
		return fault.New(fault.Refused, "%s is a spy's record of a %s, and that cannot be %s", o.name, o.Class, verb).WithFix(useLive)
	}
	return nil
}

func (o *Object) recordedMember(name string) (Value, error) {
	switch counts := name == "Count" || name == "Length"; {
	case counts && o.contents != nil:
		return float64(len(o.contents.Items)), nil
	case counts && o.bytes != nil:
		return float64(len(*o.bytes)), nil
	case o.fields == nil:
		return o.recordedItem(name)
	}
	fix := fault.SuggestOr(name, slices.Collect(maps.Keys(o.fields)), useLive)
	return nil, fault.New(fault.Invalid, "the spy recorded only the fields of %s, and %s is none", o.name, name).WithFix("%s", fix)
}

func (o *Object) recordedItem(key Value) (Value, error) {
	index, _ := key.(float64)
	switch counted := key == float64(int(index)) && index >= 0; {
	case o.contents == nil && o.bytes == nil:
		return nil, fault.New(fault.Refused, "the spy did not record this of %s: it is no collection, is too large, or lies too deep", o.name).WithFix(useLive)
	case o.bytes != nil:
		if counted && int(index) < len(*o.bytes) {
			return float64((*o.bytes)[int(index)]), nil
		}
	case o.contents.Keys != nil:
		if i := slices.IndexFunc(o.contents.Keys, func(k Value) bool { return sameValue(k, key) }); i >= 0 {
			return o.contents.Items[i], nil
		}
	case counted && int(index) < len(o.contents.Items):
		return o.contents.Items[int(index)], nil
	}
	return nil, fault.New(fault.Refused, "%s had no [%s] at the call", o.name, Show(key)).WithFix("clr.list and clr.map copy all that it held")
}
