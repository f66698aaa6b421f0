package setup

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/host/base/digest"
	"vtlua/host/base/fault"
	"vtlua/host/machine"
	"vtlua/host/machine/install"
)

var cli = kind{"ValheimCLI", machine.CLIDir, install.ManifestFile, install.GetCLI, verifyCLI}

// CLI stores a ValheimCLI bundle from a file or URL, once it agrees with its own
// manifest. It is one DLL, or that and its command packs.
func (s Store) CLI(ctx context.Context, source string) (Piece, error) {
	return s.storeArchive(ctx, cli, source)
}

func verifyCLI(dir string) (string, error) {
	manifest, err := install.ReadManifest(filepath.Join(dir, install.ManifestFile))
	if err != nil {
		problem := within(dir, err)
		problem.Fix = "" // the reader did not write the manifest, and needs another bundle
		return "", problem
	}
	lists := func(name string) bool {
		return slices.ContainsFunc(manifest.Files, func(f install.ManifestEntry) bool { return f.File == name })
	}
	if !lists(install.CLIFile) {
		return "", fault.New(fault.Invalid, "its manifest does not list %s", install.CLIFile)
	}
	for _, f := range manifest.Files {
		switch sum, err := digest.SHA256(filepath.Join(dir, f.File)); {
		case err != nil:
			return "", fault.New(fault.Invalid, "it has no %s beside its manifest", f.File)
		case !strings.EqualFold(sum, f.SHA256):
			return "", fault.New(fault.Invalid, "its %s has the SHA256 %s, and its manifest says %s", f.File, sum, f.SHA256)
		}
	}
	files, err := os.ReadDir(dir)
	for _, file := range files {
		if name := file.Name(); !lists(name) && strings.EqualFold(filepath.Ext(name), ".dll") {
			return "", fault.New(fault.Invalid, "it holds %s, which its manifest does not list", name)
		}
	}
	return manifest.Build, err
}
