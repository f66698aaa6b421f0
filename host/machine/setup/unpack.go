package setup

import (
	"context"
	"path/filepath"
	"strings"

	"vtlua/host/base/archive"
	"vtlua/host/base/fault"
)

// unpack writes into dir the folder of the archive that holds landmark.
func unpack(ctx context.Context, raw []byte, landmark, dir string) error {
	files, err := archive.Files(raw)
	if err != nil {
		return err
	}
	var roots []string
	for name := range files {
		if strings.HasSuffix("/"+name, "/"+landmark) {
			roots = append(roots, strings.TrimSuffix(name, landmark))
		}
	}
	if len(roots) != 1 {
		return fault.New(fault.Invalid, "the archive must hold one %s, and holds %d", landmark, len(roots))
	}
	for name, file := range files {
		if err := fault.Ended(ctx); err != nil {
			return err
		}
		if name, inside := strings.CutPrefix(name, roots[0]); inside {
			if err := archive.Extract(file, filepath.Join(dir, name)); err != nil {
				return err
			}
		}
	}
	return nil
}
