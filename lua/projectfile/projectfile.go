// Package projectfile runs a vtlua.lua, which sees no module of the host.
package projectfile

import (
	"context"
	"io"
	"path/filepath"
	"time"
	"vtlua/host/base/fault"
	"vtlua/host/config/project"
	"vtlua/lua/vm"
)

const loadLimit = 10 * time.Second

// Load runs a vtlua.lua, and reads what it returns.
func Load(ctx context.Context, file string) (*project.Project, error) {
	p, err := Salvage(ctx, file)
	if err != nil {
		return nil, err
	}
	return p, nil
}

// Salvage is Load that also gives, beside its problems, as much
// of an invalid project as could be read. That is only fit to be checked.
func Salvage(ctx context.Context, file string) (*project.Project, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, loadLimit, fault.New(fault.Invalid, "did not return within %v", loadLimit))
	defer cancel()
	dir := filepath.Dir(file)
	v := vm.New(vm.Options{Root: dir, Stdout: io.Discard})
	defer v.Close()
	chunk, err := v.Load(file)
	if err != nil {
		return nil, err
	}
	results, err := v.Call(ctx, chunk)
	if err != nil {
		return nil, err
	}
	var value any
	if len(results) > 0 {
		value, err = vm.Plain(results[0])
	}
	var p *project.Project
	if err == nil {
		p, err = project.Read(dir, value)
	}
	return p, fault.At(vm.ChunkName(file), err)
}

// Required lists the Lua files that a project's or a simulator's script loads
// as it is read, up to its first error.
func Required(ctx context.Context, file string) []string {
	ctx, cancel := context.WithTimeout(ctx, loadLimit)
	defer cancel()
	v := vm.New(vm.Options{Root: filepath.Dir(file)})
	defer v.Close()
	if chunk, err := v.Load(file); err == nil {
		_, _ = v.Call(ctx, chunk) // whoever needs its result reports the error
	}
	return v.Sources()
}
