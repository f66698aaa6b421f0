package link

import (
	"encoding/json"
	"errors"
	"reflect"

	"vtlua/host/base/fault"
)

// Errors is an error as data, with the kind, place and fix of each that it joins.
type Errors []packed

type packed struct {
	Error *fault.Error
	Type  string // of its cause, if that is among causes
	Cause json.RawMessage
}

// causes are the types by which callers decide.
var causes = map[string]reflect.Type{}

// Carry lets errors.As find a cause of each example's type at the other end too. It is for an init function.
func Carry(examples ...error) {
	for _, example := range examples {
		causes[reflect.TypeOf(example).String()] = reflect.TypeOf(example)
	}
}

// Pack makes err ready to travel.
func Pack(err error) (all Errors) {
	for _, one := range fault.Split(err) {
		p := packed{Error: fault.From(one)}
		for name, t := range causes {
			if cause := reflect.New(t).Interface(); errors.As(one, cause) {
				p.Type = name
				p.Cause, _ = json.Marshal(cause) // without it the error still has its words
			}
		}
		all = append(all, p)
	}
	return all
}

// Err is the error again, or nil.
func (all Errors) Err() error {
	var problems []error
	for _, p := range all {
		one := fault.New(p.Error.Kind, "")
		if t := causes[p.Type]; t != nil {
			if cause := reflect.New(t); json.Unmarshal(p.Cause, cause.Interface()) == nil {
				one = fault.New(p.Error.Kind, "%w", cause.Elem().Interface().(error))
			}
		}
		one.Where, one.Message, one.Fix, one.Data = p.Error.Where, p.Error.Message, p.Error.Fix, p.Error.Data
		problems = append(problems, one)
	}
	return fault.Join(problems...)
}
