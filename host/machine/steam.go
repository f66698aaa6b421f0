package machine

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
)

// appID is the role's number on Steam.
func (r Role) appID() string {
	if r == Server {
		return "896660"
	}
	return "892970"
}

// vdfToken matches a quoted text, a brace or a comment of Steam's files.
var vdfToken = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[{}]|//.*`) })

var vdfEscape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\(.)`) })

// vdfValues lists the texts that key has in one of Steam's files, at any depth.
func vdfValues(text, key string) []string {
	var found []string
	var name *string
	for _, token := range vdfToken().FindAllString(text, -1) {
		if token[0] == '/' {
			continue
		}
		if token[0] != '"' {
			name = nil
			continue
		}
		if token = token[1 : len(token)-1]; name == nil {
			name = &token
			continue
		}
		if strings.EqualFold(*name, key) {
			found = append(found, vdfEscape().ReplaceAllString(token, "$1"))
		}
		name = nil
	}
	return found
}

// vdfFile treats a file that cannot be read as empty: a library may be on a
// drive that is unplugged.
func vdfFile(path, key string) []string {
	text, _ := decode.TextFile(path)
	return vdfValues(string(text), key)
}

// libraries lists Steam's root and then its other libraries, each once.
func (m *Machine) libraries() []string {
	var libraries []string
	var seen []os.FileInfo
	for _, dir := range append([]string{m.Steam}, vdfFile(filepath.Join(m.Steam, "steamapps", "libraryfolders.vdf"), "path")...) {
		info, err := os.Stat(dir)
		if err == nil && !slices.ContainsFunc(seen, func(s os.FileInfo) bool { return os.SameFile(s, info) }) {
			libraries, seen = append(libraries, filepath.Clean(dir)), append(seen, info)
		}
	}
	return libraries
}

// steamInstall finds the role's install in Steam's libraries.
func (m *Machine) steamInstall(role Role) (string, error) {
	missing := func(why string) error {
		return fault.New(fault.Refused, "found no Valheim %s: %s", role.Title(), why).
			WithFix("install it with Steam (app %s), or name its folder with %s DIR; --sim tries a script without the game", role.appID(), role.Flag())
	}
	if m.Steam == "" {
		return "", missing("Steam is not installed (looked for " + map[OS]string{
			Windows: `SteamPath in HKCU\Software\Valve\Steam`, Linux: "~/.steam/steam", MacOS: "~/Library/Application Support/Steam"}[m.OS] + ")")
	}
	var searched []string
	for _, library := range m.libraries() {
		apps := filepath.Join(library, "steamapps")
		for _, name := range vdfFile(filepath.Join(apps, "appmanifest_"+role.appID()+".acf"), "installdir") {
			dir := filepath.Join(apps, "common", name)
			if slices.ContainsFunc(Layouts(dir), func(l Layout) bool { return l.Role == role }) {
				return dir, nil
			}
			library += " (" + dir + " has no executable)"
		}
		searched = append(searched, library)
	}
	return "", missing("searched the Steam libraries " + strings.Join(searched, ", "))
}

// SteamUserData is the folder of Steam's accounts, or "" when there is none, in
// which case the cloud saves cannot be known.
func (m *Machine) SteamUserData() string {
	if dir := filepath.Join(m.Steam, "userdata"); m.Steam != "" && files.IsDir(dir) {
		return dir
	}
	return ""
}

// CloudCharacters lists the existing folders whose characters are cloud saves.
func (m *Machine) CloudCharacters() []string { return m.cloud("characters") }

// CloudWorlds lists the existing folders whose worlds are cloud saves.
func (m *Machine) CloudWorlds() []string { return m.cloud("worlds") }

func (m *Machine) cloud(kind string) []string {
	dirs := append([]string{filepath.Join(m.UserData, kind)}, m.CloudFolders(kind)...)
	return slices.DeleteFunc(dirs, func(dir string) bool { return !files.IsDir(dir) })
}

// CloudFolders lists where each Steam account keeps one of the game's cloud
// folders, whether or not it exists.
func (m *Machine) CloudFolders(name string) (dirs []string) {
	userData := m.SteamUserData()
	accounts, _ := os.ReadDir(userData) // without it there are none
	for _, account := range accounts {
		if dir := filepath.Join(userData, account.Name()); files.IsDir(dir) {
			dirs = append(dirs, filepath.Join(dir, Client.appID(), "remote", name))
		}
	}
	return dirs
}

// ExplainExit says why a client that started at since quit without a word, if
// Steam's log knows, and is "" otherwise.
func (m *Machine) ExplainExit(since time.Time) string {
	if m.Steam == "" {
		return ""
	}
	path := filepath.Join(m.Steam, "logs", "connection_log.txt")
	for line := range strings.Lines(fileEnd(path)) {
		// Steam appends across its runs, in local time.
		stamp, _, _ := strings.Cut(strings.TrimPrefix(line, "["), "]")
		at, err := time.ParseInLocation(time.DateTime, stamp, time.Local)
		if err == nil && !at.Before(since.Truncate(time.Second)) && strings.Contains(line, "Logged In Elsewhere") {
			return "Steam signed this computer out at " + stamp + " because its account started playing on another (Logged In Elsewhere, in " + path + ")"
		}
	}
	return ""
}

// fileEnd is the last part of a log, or nothing if it cannot be read.
func fileEnd(path string) string {
	const size = 256 << 10
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	_, _ = file.Seek(-size, io.SeekEnd) // a shorter file is read from its start
	text, _ := io.ReadAll(io.LimitReader(file, size))
	return string(text)
}
