// Package loader simulates BepInEx: Doorstop's search for the preloader,
// the chainloader, .cfg files, and the BepInEx and Unity logs.
package loader

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"sync"
	"time"
)

// Native gives text this system's line ends.
func Native(text string) string {
	if runtime.GOOS == "windows" {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

// Log is the two logs of a game. Unity's is written at once, and on a client
// holds BepInEx's lines too. LogOutput.log is written on a timer, so its last lines can be lost.
type Log struct {
	Unity    io.Writer
	Interval time.Duration
	// Headless is set once the preloader's lines, which every game mirrors, are written.
	Headless bool
	// Stalled, if it is set and true, keeps the timer from flushing.
	Stalled func() bool

	mu        sync.Mutex
	disk      *os.File
	pending   bytes.Buffer
	opened    time.Time
	withUnity bool
	levels    string
}

// Open starts LogOutput.log as BepInEx.cfg says.
func (l *Log) Open(path string, config *Config) (err error) {
	setting := func(name, kind, otherwise string) string {
		return config.Bind(Key{"Logging.Disk", name}, kind, otherwise).Value
	}
	l.withUnity = setting("WriteUnityLog", "Boolean", "false") == "true" &&
		config.Bind(Key{"Logging", "UnityLogListening"}, "Boolean", "true").Value == "true"
	l.levels = setting("LogLevels", "LogLevel", "Fatal, Error, Warning, Message, Info")
	mode := os.O_TRUNC
	if setting("AppendLog", "Boolean", "false") == "true" {
		mode = os.O_APPEND
	}
	if setting("Enabled", "Boolean", "true") == "true" {
		l.opened = time.Now()
		l.disk, err = os.OpenFile(path, os.O_CREATE|os.O_WRONLY|mode, 0o644)
	}
	return err
}

func header(level, source string) string { return fmt.Sprintf("[%-7s:%10s] ", level, source) }

// Write logs through BepInEx.
func (l *Log) Write(level, source, text string) {
	line := header(level, source) + text
	if l.Headless {
		l.write(level, "", line)
	} else {
		l.write(level, line, line)
	}
}

// Engine logs through Unity.
func (l *Log) Engine(level, text string) {
	mirrored := ""
	if l.withUnity {
		mirrored = header(level, "Unity Log") + text
	}
	l.write(level, text+"\n", mirrored)
}

// UnityOnly logs a line that never reaches BepInEx, as on a Windows server.
func (l *Log) UnityOnly(text string) { l.write("", text+"\n", "") }

// Game logs as the game's own code does, with the time in front.
func (l *Log) Game(level, text string) {
	l.Engine(level, time.Now().Format("01/02/2006 15:04:05: ")+text)
}

func (l *Log) write(level, unity, disk string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if unity != "" {
		_, _ = io.WriteString(l.Unity, Native(unity+"\n"))
	}
	if l.disk == nil || disk == "" || !strings.Contains(l.levels, level) && !strings.Contains(l.levels, "All") {
		return
	}
	if l.pending.Len() == 0 {
		time.AfterFunc(l.Interval-time.Since(l.opened)%l.Interval, func() {
			if l.Stalled == nil || !l.Stalled() {
				l.Flush()
			}
		})
	}
	l.pending.WriteString(Native(disk + "\n"))
}

// Flush writes what waits for the timer.
func (l *Log) Flush() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.disk != nil {
		_, _ = l.pending.WriteTo(l.disk)
	}
}

// Abandon ends LogOutput.log without a flush, as quitting does.
func (l *Log) Abandon() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.disk = nil
}
