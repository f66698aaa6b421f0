package decode

import (
	"errors"
	"maps"
	"reflect"

	"vtlua/host/base/fault"
)

// Fields is a table's format where no one struct has its shape: each name with
// a pointer to where its value goes. The name "*" collects the unknown fields in an Object.
type Fields map[string]any

// Table is a type that says where each of its fields goes.
type Table interface{ Fields() Fields }

// Decode fills the fields, as Into fills a struct's.
func (f Fields) Decode(value any) error {
	var w walker
	if value != nil {
		w.fillFields("", w.object("", value), f)
	}
	return errors.Join(w.problems...)
}

func fieldsOf(target reflect.Value) Fields {
	fields := Fields{}
	for _, f := range reflect.VisibleFields(target.Type()) {
		name := f.Tag.Get("decode")
		if !f.IsExported() || f.Anonymous || name == "-" {
			continue
		} else if name == "" {
			name = Snake(f.Name)
		}
		fields[name] = target.FieldByIndex(f.Index).Addr().Interface()
	}
	return fields
}

func (w *walker) fillFields(path string, object Object, fields Fields) {
	var names []string
	var extra *Object
	places := make(map[string]any, len(fields))
	for name, place := range fields {
		if name == "*" {
			extra = place.(*Object)
		} else {
			names, places[fold(name)] = append(names, name), place
		}
	}
	seen := map[string]string{}
	for _, m := range object {
		place, known := places[fold(m.Key)]
		switch first, twice := seen[fold(m.Key)]; {
		case !known && extra != nil:
			*extra = append(*extra, m)
		case !known && len(names) == 0:
			w.fail(join(path, m.Key), fault.New(fault.Invalid, "unknown field").WithFix("remove it"))
		case !known:
			w.fail(join(path, m.Key), fault.New(fault.Invalid, "unknown field").
				WithFix("%s", fault.Suggest(Snake(m.Key), names)))
		case twice:
			w.fail(join(path, m.Key), fault.New(fault.Invalid, "repeats the field %s", first).WithFix("keep one of them"))
		default:
			seen[fold(m.Key)] = m.Key
			w.fill(join(path, m.Key), m.Value, reflect.ValueOf(place).Elem())
		}
	}
}

// With is f and further fields.
func (f Fields) With(more Fields) Fields {
	all := maps.Clone(f)
	maps.Copy(all, more)
	return all
}
