package install

import (
	"bytes"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/machine"
)

const (
	proxyFile = "winhttp.dll"
	iniFile   = "doorstop_config.ini"
)

// doorstop is what one major version of the Windows proxy reads from its ini.
// The name of the target's key is also what tells the proxies apart: the file
// .doorstop_version goes stale when a mod manager replaces the proxy.
type doorstop struct {
	version         int
	section, target string
}

var doorstops = [...]doorstop{{3, "UnityDoorstop", "targetAssembly"}, {4, "General", "target_assembly"}}

// checkDoorstop refuses a proxy and an ini with which the game would reach its
// menu without BepInEx, and without a word about it.
func (l Loader) checkDoorstop() error {
	proxy, err := os.ReadFile(l.path(proxyFile))
	if err != nil {
		return err
	}
	text, err := decode.TextFile(l.path(iniFile))
	if err != nil {
		return err
	}
	ini := parseSettings(string(text))
	return errors.Join(l.checkIni(ini), l.checkPairing(proxy, ini))
}

func (l Loader) checkIni(ini []setting) error {
	var enabled, targets []string
	for _, d := range doorstops {
		enabled = append(enabled, values(ini, d.section, "enabled")...)
		targets = append(targets, values(ini, d.section, d.target)...)
	}
	var problems []error
	if len(enabled) == 0 || slices.ContainsFunc(enabled, func(v string) bool { return !strings.EqualFold(v, "true") }) {
		problems = append(problems, fault.Refuse(l.path(iniFile), "does not enable Doorstop").WithFix("set enabled = true"))
	}
	if len(targets) == 0 || slices.ContainsFunc(targets, func(v string) bool { return !l.isPreloader(v) }) {
		problems = append(problems, fault.Refuse(l.path(iniFile), "does not point Doorstop at this folder's BepInEx (target: %q)", strings.Join(targets, ", ")).
			WithFix(`set the target to BepInEx\core\BepInEx.Preloader.dll`))
	}
	return errors.Join(problems...)
}

func (l Loader) isPreloader(target string) bool {
	full, root := machine.IsFullPath(target), filepath.ToSlash(string(l))
	if target = strings.ReplaceAll(target, `\`, "/"); !full {
		target = root + "/" + target
	}
	return strings.EqualFold(path.Clean(target), path.Join(root, preloader))
}

func (l Loader) checkPairing(proxy []byte, ini []setting) error {
	const fix = "take " + proxyFile + " and " + iniFile + " from one pack: " + GetLoader
	found := slices.DeleteFunc(slices.Clone(doorstops[:]), func(d doorstop) bool {
		wide := strings.Join(strings.Split(d.target, ""), "\x00")
		return !bytes.Contains(proxy, []byte(d.target)) && !bytes.Contains(proxy, []byte(wide))
	})
	if len(found) != 1 {
		return fault.Refuse(l.path(proxyFile), "is not recognisable as the proxy of Doorstop 3 or 4").WithFix(fix)
	}
	d := found[0]
	if len(values(ini, d.section, "enabled")) == 0 || len(values(ini, d.section, d.target)) == 0 {
		return fault.Refuse(l.path(proxyFile), "is Doorstop %d, but %s lacks its [%s] enabled and %s, so the game would start without BepInEx", d.version, iniFile, d.section, d.target).WithFix(fix)
	}
	if old := doorstops[0]; d != old && len(values(ini, old.section, "")) > 0 {
		return fault.Refuse(l.path(proxyFile), "is Doorstop %d, but %s has Doorstop %d's [%s] section", d.version, iniFile, old.version, old.section).WithFix(fix)
	}
	return nil
}

// values lists what an ini gives a key; Windows matches names without case.
func values(ini []setting, section, key string) []string {
	var found []string
	for _, s := range ini {
		if strings.EqualFold(strings.TrimSpace(s.section), section) && strings.EqualFold(s.key, key) {
			found = append(found, s.value)
		}
	}
	return found
}
