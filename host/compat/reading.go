package compat

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io"
	"runtime"
	"sync"
	"sync/atomic"

	"vtlua/host/base/fault"
	"vtlua/host/formats/bepinex"
	"vtlua/host/formats/dotnet"
)

// dll is a file with an assembly. Of those that mods are checked against, only the few that they use are read.
type dll struct {
	dotnet.Identity
	*dotnet.Assembly // nil until load
	err              error
	file, source     string // source is the path that the user gave
	named            bool   // the user named this very file

	isMod                bool
	guid, title, version string
	decoded              sync.Once
	patchMethods         []patch // without their targets
	calls                []*call
}

// load reports whether the assembly could be read.
func (d *dll) load() bool {
	if d.Assembly == nil && d.err == nil {
		d.Assembly, d.err = dotnet.Read(d.file)
	}
	return d.Assembly != nil
}

// sideBySide does n pieces of work on all processors.
func sideBySide(n int, work func(i int)) {
	var workers sync.WaitGroup
	var taken atomic.Int64
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := int(taken.Add(1)); i <= n; i = int(taken.Add(1)) {
				work(i - 1)
			}
		})
	}
	workers.Wait()
}

// preload reads the assemblies that the mods name, which would otherwise be read one after another.
func preload(supplied, mods []*dll) {
	named := map[string]bool{gameAssembly: true}
	for _, d := range mods {
		for _, name := range d.References {
			named[name] = true
		}
	}
	sideBySide(len(supplied), func(i int) {
		if d := supplied[i]; named[d.Name] && d.load() {
			isStub(d.Assembly) // which indexes its types
		}
	})
}

func (r *reader) read(entries []entry, asMods bool) (dlls []*dll) {
	all, problems := make([]*dll, len(entries)), make([]error, len(entries))
	sideBySide(len(entries), func(i int) {
		if r.ctx.Err() == nil {
			all[i], problems[i] = entries[i].read(asMods)
		}
	})
	for i, e := range entries {
		switch err := problems[i]; {
		case all[i] != nil:
			dlls = append(dlls, all[i])
		case errors.Is(err, dotnet.ErrNative) && e.file != e.source:
			if asMods {
				r.passedOver = append(r.passedOver, Unchecked{File: e.file, Reason: dotnet.ErrNative.Error()})
			}
		case err != nil:
			r.failed(e.file, err)
		}
	}
	return dlls
}

func (e entry) read(asMod bool) (d *dll, err error) {
	d = &dll{file: e.file, source: e.source, named: e.file == e.source}
	switch {
	case e.zipped != nil:
		d.Assembly, err = unzip(e.zipped)
	case asMod:
		d.Assembly, err = dotnet.Read(e.file)
	default:
		d.Identity, err = dotnet.Identify(e.file)
	}
	if d.Assembly != nil {
		d.Identity = d.Assembly.Identity
	}
	if err == nil && asMod {
		err = d.describe()
	}
	if err != nil {
		return nil, err
	}
	return d, nil
}

// maxZipped bounds a DLL in a zip, which is read in memory.
const maxZipped = 1 << 30

func unzip(file *zip.File) (*dotnet.Assembly, error) {
	if file.UncompressedSize64 > maxZipped {
		return nil, fault.New(fault.Invalid, "is larger than %d MiB", maxZipped>>20).WithFix("unpack the zip and name the folder")
	}
	content := make([]byte, file.UncompressedSize64)
	from, err := file.Open()
	if err == nil {
		defer from.Close()
		if _, err = io.ReadFull(from, content); err == nil {
			_, err = io.Copy(io.Discard, from) // the end is where the checksum is compared
		}
	}
	if err != nil {
		return nil, fault.New(fault.Invalid, "cannot be unpacked: %w", err).WithFix("download the archive again")
	}
	return dotnet.Parse(bytes.NewReader(content), int64(len(content)))
}

// describe makes d a mod, named as its plugin or else as its assembly.
func (d *dll) describe() error {
	declared, err := bepinex.Describe(d.Assembly)
	if err != nil {
		return err
	}
	d.isMod, d.title, d.version = true, d.Name, declared.Version.String()
	if len(declared.Plugins) > 0 {
		p := declared.Plugins[0]
		d.guid, d.title, d.version = p.GUID, p.Name, p.Version.String()
	}
	return nil
}

// decode reads what a mod's check needs of the mod alone. An assembly is for one
// goroutine at a time, so whoever reads a mod during decodeAhead calls this first.
func (d *dll) decode() {
	if d.isMod {
		d.decoded.Do(func() { d.calls, d.patchMethods = reflectingCalls(d.Assembly), patchMethods(d) })
	}
}

// decodeAhead decodes the mods on the other processors, while the earlier ones are judged.
func decodeAhead(ctx context.Context, mods []*dll) (wait func()) {
	var ahead sync.WaitGroup
	ahead.Go(func() {
		sideBySide(len(mods), func(i int) {
			if ctx.Err() == nil {
				mods[i].decode()
			}
		})
	})
	return ahead.Wait
}
