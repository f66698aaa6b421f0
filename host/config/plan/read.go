package plan

import (
	"context"
	"errors"
	"slices"
	"strings"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/machine"
)

// ClientOptions is what the caller adds to a client plan.
type ClientOptions struct {
	Absent  []string // plugins that it must pin absent
	InPlace bool     // --in-place, which holds for every owned client
}

// ReadClient makes a validated plan from a plain value, or from the JSON file
// that a string names. It also refuses a macOS install that cannot launch as
// the plan's slice on m.
func ReadClient(ctx context.Context, m *machine.Machine, source any, options ClientOptions) (*Client, error) {
	c := NewClient()
	err := read(source, &c, func() error {
		c.InPlace = c.InPlace || options.InPlace && c.Owned()
		return errors.Join(c.Validate(options.Absent...), c.checkSlice(ctx, m))
	})
	if err != nil {
		return nil, err
	}
	return &c, nil
}

func (c *Client) checkSlice(ctx context.Context, m *machine.Machine) error {
	if !c.Owned() || c.system() != machine.MacOS || machine.CheckArchitecture(c.Architecture) != nil {
		return nil
	}
	files, _, err := c.sources(ctx, m)
	if err != nil {
		return err
	}
	var found problems
	for _, err := range fault.Split(files.Loader.CheckSlice(files.Game, files.Architecture)) {
		invalid := *fault.From(err)
		invalid.Kind = fault.Invalid
		found.add("architecture", &invalid)
	}
	return found.err()
}

// ReadServer makes a validated plan from a plain value, or from the JSON file
// that a string names.
func ReadServer(source any) (*Server, error) {
	open := struct {
		Server
		Unknown decode.Object `decode:"*"`
	}{Server: NewServer()}
	if err := read(source, &open, open.Validate); err != nil {
		return nil, err
	}
	open.Extra = open.Unknown
	return &open.Server, nil
}

// read fills target from a plain value or the JSON file that a string names,
// then validates it. A field that could not be decoded is not reported twice.
func read(source, target any, validate func() error) error {
	file, isFile := source.(string)
	if isFile {
		var err error
		if source, err = decode.JSONFile(file); err != nil {
			return err
		}
	}
	found := fault.Split(decode.Into(source, target))
	undecoded := make([]string, len(found))
	for i, err := range found {
		undecoded[i] = topField(err)
	}
	if !slices.Contains(undecoded, "") {
		for _, err := range fault.Split(validate()) {
			if !slices.Contains(undecoded, topField(err)) {
				found = append(found, err)
			}
		}
	}
	return fault.At(file, errors.Join(found...))
}

func topField(err error) string {
	where := fault.From(err).Where
	if end := strings.IndexAny(where, ".[:"); end >= 0 {
		where = where[:end]
	}
	return strings.ToLower(strings.ReplaceAll(where, "_", ""))
}
