package bridge

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"

	"vtlua/host/sim/terrain"
)

// collection is the copy of a Go slice or map that a member returned. It cannot be changed.
type collection struct{ keys, items []any }

type byteArray struct{ bytes []byte }

func (all *Classes) addBuiltIn() {
	type vec = terrain.Vec
	length := func(v vec) float32 { return float32(math.Sqrt(v.X*v.X + v.Y*v.Y + v.Z*v.Z)) }
	scale := func(v vec, by float64) vec { return vec{X: v.X * by, Y: v.Y * by, Z: v.Z * by} }
	add := func(a, b vec) vec { return vec{X: a.X + b.X, Y: a.Y + b.Y, Z: a.Z + b.Z} }
	Define[vec](all, "UnityEngine.Vector3", nil).
		Field("x", func(v vec) float32 { return float32(v.X) }, nil).
		Field("y", func(v vec) float32 { return float32(v.Y) }, nil).
		Field("z", func(v vec) float32 { return float32(v.Z) }, nil).
		StaticField("zero", func() vec { return vec{} }, nil).
		StaticMethod("new", func(x, y, z float64) vec { return vec{X: x, Y: y, Z: z} }, "x", "y", "z").
		StaticMethod("Distance", func(a, b vec) float32 { return length(add(a, scale(b, -1))) }, "a", "b").
		StaticMethod("op_Addition", add, "a", "b").
		StaticMethod("op_Subtraction", func(a, b vec) vec { return add(a, scale(b, -1)) }, "a", "b").
		StaticMethod("op_Multiply", scale, "a", "d").
		Method("ToString", func(v vec) string { return fmt.Sprintf("(%.2f, %.2f, %.2f)", v.X, v.Y, v.Z) }).
		Struct = true

	Define[*collection](all, "System.Collections.Collection", nil).Contents = func(self any) (keys, items []any) {
		return self.(*collection).keys, self.(*collection).items
	}
	Define[*byteArray](all, "byte[]", nil).Field("Length", func(a *byteArray) int { return len(a.bytes) }, nil).
		Contents = func(self any) (_, items []any) { return nil, collect(reflect.ValueOf(self.(*byteArray).bytes)).items }
}

func collect(r reflect.Value) *collection {
	c := &collection{items: []any{}}
	if r.Kind() == reflect.Slice {
		for i := range r.Len() {
			c.items = append(c.items, r.Index(i).Interface())
		}
		return c
	}
	entries := map[string]any{}
	for key, value := range r.Seq2() {
		entries[key.String()] = value.Interface()
	}
	c.keys = []any{}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		c.keys, c.items = append(c.keys, key), append(c.items, entries[key])
	}
	return c
}

// common are the members that every object has, and every collection.
func common(o Object) map[string]*Member {
	method := func(function any, parameters ...string) *Member {
		return &Member{Overloads: []Overload{{function, parameters}}}
	}
	members := map[string]*Member{"ToString": method(func(any) string { return o.Class.Name })}
	if o.Class.Contents == nil {
		return members
	}
	keys, items := o.Class.Contents(o.Self)
	index := func(among []any, wanted any) int {
		return slices.IndexFunc(among, func(item any) bool { return fmt.Sprint(item) == fmt.Sprint(wanted) })
	}
	members["Count"] = &Member{Get: func(any) int { return len(items) }}
	members["Contains"] = method(func(_, item any) bool { return index(items, item) >= 0 }, "item")
	members["ContainsKey"] = method(func(_, key any) bool { return index(keys, key) >= 0 }, "key")
	members["get_Item"] = method(func(_, key any) (any, error) {
		if i := index(keys, key); i >= 0 {
			return items[i], nil
		} else if keys != nil {
			return nil, Exception{"System.Collections.Generic.KeyNotFoundException", fmt.Sprintf("The given key '%v' was not present in the dictionary.", key)}
		} else if n, ok := key.(float64); ok && n >= 0 && n < float64(len(items)) {
			return items[int(n)], nil
		}
		return nil, Exception{"System.ArgumentOutOfRangeException", "Index was out of range."}
	}, "key")
	return members
}
