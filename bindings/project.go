package bindings

import (
	"context"
	"io"
	"path/filepath"
	"time"

	"vtlua/bindings/vm"
	"vtlua/host/fault"
	"vtlua/host/project"
)

// LoadProject runs a vtlua.lua, which gets no module of the host, and reads
// what it returns.
func LoadProject(ctx context.Context, file string) (*project.Project, error) {
	const limit = 10 * time.Second
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fault.New(fault.Invalid, "did not return within %v", limit))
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
