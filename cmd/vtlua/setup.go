package main

import (
	"fmt"
	"os"

	"golang.org/x/term"

	"vtlua/app"
	"vtlua/bridge"
	"vtlua/host/base/fault"
	"vtlua/host/machine/modmanager"
	"vtlua/host/machine/setup"
	"vtlua/host/run/report"
)

type setupCommand struct {
	CLI    string `placeholder:"FILE|URL" help:"A valheimcli-bundle zip."`
	Loader string `placeholder:"FILE|URL|DIR" help:"A BepInEx 5.4 pack, such as the BepInExPack_Valheim zip (default: the loader of --profile)."`
	Bridge string `placeholder:"DIR" help:"Put the plugin behind vt.clr into this profile of yours, for repl --port."`
}

func (c setupCommand) Run(a *app.App) error {
	if c.Bridge != "" {
		path, err := bridge.Install(c.Bridge)
		if err != nil {
			return fault.At("--bridge", err)
		}
		if fmt.Println("wrote", report.Sanitize(path)); c.CLI == "" && c.Loader == "" {
			return nil
		}
	}
	m, err := a.Machine()
	if err != nil {
		return err
	}
	store := setup.Store{Data: m.Data, OS: m.OS, Progress: downloadProgress()}
	if c.Loader == "" && a.Profile != "" {
		profile, err := modmanager.Find(m, a.Profile)
		if err != nil {
			return err
		}
		c.Loader = profile.Dir
	}
	if c.CLI != "" {
		if _, err := store.CLI(a.Work, c.CLI); err != nil {
			return err
		}
	}
	if c.Loader != "" {
		if _, err := store.Loader(a.Work, c.Loader); err != nil {
			return err
		}
	}
	for _, piece := range store.Status() {
		fmt.Println(report.Sanitize(piece.String()))
	}
	return nil
}

// downloadProgress redraws one line on a terminal, and elsewhere prints one for
// each quarter, or each 10 MB of a download whose size is unknown.
func downloadProgress() func(done, total int64) {
	live, shown := term.IsTerminal(int(os.Stderr.Fd())), int64(-1)
	return func(done, total int64) {
		text, part := fmt.Sprintf("downloading: %.1f MB", float64(done)/1e6), done/10e6
		if total > 0 {
			text, part = fmt.Sprintf("%s of %.1f MB (%d%%)", text, float64(total)/1e6, 100*done/total), 4*done/total
		}
		if live && done != total {
			fmt.Fprint(os.Stderr, text+"\r")
		} else if part != shown || live {
			fmt.Fprintln(os.Stderr, text)
		}
		shown = part
	}
}
