package computer

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"vtlua/host/config/spec"
	"vtlua/host/formats/logs"
	"vtlua/host/machine"
	"vtlua/host/machine/install"
	"vtlua/host/machine/process"
	"vtlua/host/stage"
)

// started is a process of this computer.
type started struct {
	*staged
	launched *stage.Game
	info     Info
}

func (s *staged) Start(ctx context.Context, kept Kept) (Process, error) {
	if err := s.local.checkBuild(s.install.Dir); err != nil {
		return nil, err
	}
	if err := s.checkInstallPins(); err != nil {
		return nil, err
	}
	if err := s.Verify(); err != nil {
		return nil, err
	}
	log := filepath.Join(s.facts.Loader, "BepInEx", "LogOutput.log")
	if s.profile != nil {
		_ = os.Remove(log) // an earlier boot's, which is kept already
	}
	launch, start, err := s.describeLaunch(kept)
	if err != nil {
		return nil, err
	}
	if start.Launch, err = process.Compose(launch); err != nil {
		return nil, err
	}
	start.Stdout, start.Stderr = kept.Stdout, kept.Stderr
	start.Logs = append(start.Logs, stage.Log{Source: log, Target: kept.BepInEx}, stage.Log{Source: launch.LogFile, Target: kept.Unity})
	bepinex, unity := logs.Follow(log), logs.Follow(launch.LogFile)
	launched, err := s.effects.Start(ctx, start)
	if err != nil {
		bepinex.Close()
		unity.Close()
		return nil, err
	}
	s.local.mu.Lock()
	defer s.local.mu.Unlock()
	s.pid = launched.Process.Identity.PID
	return &started{s, launched, Info{s.pid, launched.Process.Started, launched.Stdout, launched.Stderr, bepinex, unity,
		logs.ModsIn(filepath.Join(s.facts.Loader, "BepInEx")), func() {}}}, nil
}

func (s *staged) describeLaunch(kept Kept) (launch process.Spec, start stage.Start, err error) {
	launch = process.Spec{Role: s.Role, OS: s.install.OS, Executable: s.executable(), Game: s.install.Dir, Loader: s.facts.Loader,
		InPlace: s.InPlace, Architecture: s.Environment.Architecture, Inherited: slices.Concat(os.Environ(), s.machine.Env)}
	if s.profile != nil {
		launch.Game = s.profile.Game
	}
	if s.install.OS == machine.MacOS {
		if launch.Doorstop, err = install.Loader(s.facts.Loader).Library(launch.Architecture); err != nil {
			return launch, start, err
		}
	}
	if !s.IsServer() {
		launch.Arguments, launch.Variables, launch.LogFile = s.Arguments, s.Variables, kept.Live
		if s.JoinPassword != "" {
			launch.Secrets = map[string]string{s.PasswordVariable: s.JoinPassword}
		}
		return launch, stage.Start{Quit: process.QuitTimeout(machine.Client), Logs: []stage.Log{{Source: kept.Live, Target: kept.Live}}}, nil
	}
	expanded := s.Expanded(launch.Loader, s.facts.SaveFolder)
	if launch.Arguments, launch.Variables = expanded.Arguments, expanded.Variables; s.Crossplay {
		launch.Arguments = append(launch.Arguments, "-crossplay")
	}
	// A server logs its password, so it writes outside the evidence.
	if launch.LogFile = expanded.Argument("-logFile"); launch.LogFile == "" {
		launch.LogFile, err = s.effects.Private("toolkit-unity-" + strings.ToLower(rand.Text()[:8]) + ".log")
	} else if !filepath.IsAbs(launch.LogFile) {
		launch.LogFile = filepath.Join(launch.Loader, launch.LogFile)
	}
	return launch, stage.Start{Quit: spec.Seconds(s.QuitSeconds)}, err
}

func (s *staged) executable() string {
	if s.profile != nil {
		return s.profile.Executable
	}
	return s.install.Executable
}

func (p *started) Info() Info { return p.info }

func (p *started) Exited() <-chan struct{} { return p.launched.Process.Exited() }

func (p *started) Exit() *Exit {
	code, ended := p.launched.Process.ExitCode()
	if !ended {
		return nil
	}
	exit := &Exit{Code: code}
	if !p.IsServer() {
		exit.Explanation = p.machine.ExplainExit(p.info.Started)
	}
	return exit
}

func (p *started) PreloaderLog() string {
	dir := filepath.Dir(p.executable())
	entries, _ := os.ReadDir(dir) // without the folder there is no such log
	for _, entry := range slices.Backward(entries) {
		if !strings.HasPrefix(entry.Name(), "preloader_") || !strings.HasSuffix(entry.Name(), ".log") {
			continue
		}
		// File times are coarser than the clock.
		if info, err := entry.Info(); err == nil && info.Size() > 0 && info.ModTime().After(p.info.Started.Add(-2*time.Second)) {
			return filepath.Join(dir, entry.Name())
		}
	}
	return ""
}

func (p *started) Stop(ctx context.Context, frozen time.Duration) (process.Stopped, error) {
	p.launched.Frozen(frozen)
	outcome, err := p.launched.Undo(ctx)
	return outcome.Stopped, err
}
