package evidence

import (
	"reflect"

	"vtlua/host/base/secret"
)

// redacted is a copy of value with the secrets masked in every plain string, so
// that no field can be forgotten. Field names and named string types, such as a
// Phase, are our own words and stay, whatever the password is.
func redacted[T any](secrets *secret.Set, value T) T {
	redactInPlace(secrets, reflect.ValueOf(&value).Elem())
	return value
}

// redactInPlace copies whatever v refers to before it changes it.
func redactInPlace(secrets *secret.Set, v reflect.Value) {
	if v.IsZero() {
		return
	}
	masked := func(original reflect.Value) reflect.Value {
		c := reflect.New(original.Type()).Elem()
		c.Set(original)
		redactInPlace(secrets, c)
		return c
	}
	switch v.Kind() {
	case reflect.String:
		if v.Type() == reflect.TypeFor[string]() {
			v.SetString(secrets.Redact(v.String()))
		}
	case reflect.Pointer:
		v.Set(masked(v.Elem()).Addr())
	case reflect.Slice:
		c := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
		reflect.Copy(c, v)
		for i := range c.Len() {
			redactInPlace(secrets, c.Index(i))
		}
		v.Set(c)
	case reflect.Map:
		c := reflect.MakeMap(v.Type())
		for key, value := range v.Seq2() {
			c.SetMapIndex(masked(key), masked(value))
		}
		v.Set(c)
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Field(i).CanSet() {
				redactInPlace(secrets, v.Field(i))
			}
		}
	}
}
