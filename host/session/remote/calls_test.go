package remote

import (
	"encoding/json"
	"reflect"
	"testing"

	"vtlua/host/machine/process"
	"vtlua/host/stage"
)

// A field that JSON cannot decode breaks the link only once something sets it.
func TestAllThatCrossesTheLinkCanBeDecoded(t *testing.T) {
	seen := map[reflect.Type]bool{}
	var visit func(place string, of reflect.Type)
	visit = func(place string, of reflect.Type) {
		switch kind := of.Kind(); {
		case reflect.PointerTo(of).Implements(reflect.TypeFor[json.Unmarshaler]()):
		case kind == reflect.Interface && of.NumMethod() > 0, kind == reflect.Func, kind == reflect.Chan:
			t.Errorf("%s is a %v", place, of)
		case kind == reflect.Pointer, kind == reflect.Slice, kind == reflect.Array, kind == reflect.Map:
			visit(place, of.Elem())
		case kind == reflect.Struct && !seen[of]:
			seen[of] = true
			for _, field := range reflect.VisibleFields(of) {
				if field.IsExported() && !field.Anonymous && field.Tag.Get("json") != "-" {
					visit(place+"."+field.Name, field.Type)
				}
			}
		}
	}
	for _, value := range []any{hello{}, order{}, checked{}, prepared{}, part{}, launch{}, news{}, tree{}, stage.Outcome{}, process.Stopped{}} {
		visit(reflect.TypeOf(value).Name(), reflect.TypeOf(value))
	}
}
