package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"vtlua/host/base/fault"
	"vtlua/host/config/spec"
	"vtlua/host/run"
	"vtlua/host/stage"
)

// Inputs holds copies of the mods' files, so that a rebuild cannot change what
// later boots of a run load.
type Inputs struct {
	copies map[string]string // an input's path → its copy
	made   int
}

// Copy takes the inputs of a spec that it has not seen.
func (inputs *Inputs) Copy(ctx context.Context, s *spec.Session) error {
	if inputs.copies == nil {
		inputs.copies = map[string]string{}
	}
	for _, g := range s.Games {
		for _, in := range g.Mods.Inputs() {
			if inputs.copies[in.Path] != "" {
				continue
			}
			inputs.made++
			copied, err := run.In(ctx).Run.Private(ctx, fmt.Sprint("input-", inputs.made))
			if err == nil {
				copied = filepath.Join(copied, filepath.Base(in.Path))
				err = stage.Copy(ctx, in.Path, copied)
			}
			if err != nil {
				return fault.At(in.Label, err)
			}
			inputs.copies[in.Path], inputs.copies[copied] = copied, copied
		}
	}
	return nil
}

// redirect points a spec's inputs at the copies that exist.
func (inputs *Inputs) redirect(s *spec.Session) {
	for _, g := range s.Games {
		for _, in := range g.Mods.Inputs() {
			if copied := inputs.copies[in.Path]; copied != "" {
				in.Shown, in.Path = cmp.Or(in.Shown, in.Path), copied
			}
		}
	}
}

func (inputs *Inputs) forget() error {
	var problems []error
	for _, copied := range inputs.copies {
		problems = append(problems, os.RemoveAll(filepath.Dir(copied)))
	}
	clear(inputs.copies)
	return errors.Join(problems...)
}
