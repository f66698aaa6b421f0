package setup

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/host/base/archive"
	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/formats/bepinex"
	"vtlua/host/machine"
	"vtlua/host/machine/install"
)

const (
	preloader    = "BepInEx/core/BepInEx.Preloader.dll"
	loaderCore   = "BepInEx/core/BepInEx.dll"
	loaderConfig = "BepInEx/config/BepInEx.cfg"
)

// Loader stores a BepInEx 5.4 pack that would start on this system. source is a
// zip's path or URL, or a folder such as a mod manager's profile.
func (s Store) Loader(ctx context.Context, source string) (Piece, error) {
	if files.IsDir(source) {
		return s.storeFolder(ctx, source)
	}
	return s.storeArchive(ctx, s.loader(), source)
}

func (s Store) loader() kind {
	return kind{"loader", machine.LoaderDir, preloader, install.GetLoader, s.verifyLoader}
}

// storeFolder takes the loader's own files, and none of the mods beside them.
func (s Store) storeFolder(ctx context.Context, source string) (Piece, error) {
	k, record := s.loader(), newRecord(source)
	if inner := filepath.Join(source, "BepInExPack_Valheim"); files.IsDir(inner) { // the unpacked zip
		source = inner
	}
	if !files.IsDir(filepath.Join(source, "BepInEx", "core")) {
		return Piece{}, fault.At(record.Source, k.withFix(fault.New(fault.Invalid, "it has no BepInEx/core")))
	}
	return s.store(k, record, func(fresh string, record *Record) error {
		names, err := machine.LoaderFiles(source)
		if err != nil {
			return err
		}
		config, _ := files.List(source, loaderConfig) // BepInEx writes one where there is none
		for _, name := range append(names, config...) {
			if err := fault.Ended(ctx); err != nil {
				return err
			}
			if err := files.Save(filepath.Join(fresh, name), 0, func() (io.ReadCloser, error) { return os.Open(filepath.Join(source, name)) }); err != nil {
				return fault.New(fault.Failed, "cannot copy %s: %w", name, err)
			}
		}
		record.SHA256, err = install.LoaderPin(fresh)
		return err
	})
}

// verifyLoader leaves macOS to the run, which knows the game's architecture.
func (s Store) verifyLoader(dir string) (string, error) {
	core, err := bepinex.Read(filepath.Join(dir, loaderCore))
	if err != nil {
		return "", fault.New(fault.Invalid, "it is not BepInEx 5.4: %s: %s", loaderCore, fault.From(err).Message)
	}
	if !slices.Equal(core.Version[:2], bepinex.Version{5, 4}) {
		return "", fault.New(fault.Invalid, "it is BepInEx %s, and vtlua works with 5.4", core.Version)
	}
	if s.OS != machine.MacOS {
		if err := install.Loader(dir).Check(&install.Install{OS: s.OS}, ""); err != nil {
			return "", within(dir, err)
		}
	}
	return "BepInEx " + core.Version.String(), nil
}

// packageName is what a Thunderstore zip calls itself, or "".
func packageName(raw []byte) string {
	files, _ := archive.Files(raw) // unpack has judged them
	file := files["manifest.json"]
	if file == nil {
		return ""
	}
	from, err := file.Open()
	if err != nil {
		return ""
	}
	defer from.Close()
	var manifest struct {
		Name    string `json:"name"`
		Version string `json:"version_number"`
	}
	content, _ := io.ReadAll(io.LimitReader(from, 1<<20)) // the name is a convenience
	text, _ := decode.Text(content)
	_ = json.Unmarshal(text, &manifest)
	return strings.TrimSpace(manifest.Name + " " + manifest.Version)
}
