// Package faults reads the list of faults that a test injects, and says when
// each is due. The simulator's README.md describes the syntax and every fault.
package faults

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/machine"
)

type class int

const (
	reply     class = iota // spoils one command's reply
	action                 // happens once, on the game thread
	condition              // holds from its trigger on
)

var classes = map[string]class{
	"lost-reply": reply, "garbled-reply": reply, "late-reply": reply, "late-lines": reply,
	"timeout-unstarted": reply, "timeout-started": reply,

	"freeze": action, "crash": action, "kick": action, "drift": action, "die": action, "log": action,
	"change-install": action, "add-to-install": action,

	"drop-teleport": condition, "no-floor": condition, "stuck-join": condition, "stuck-spawn": condition, "refuse-join": condition,
	"save-fails": condition, "ignore-stop": condition, "locale": condition, "slow-worldgen": condition, "stuck-world": condition, "no-flush": condition,
	"no-loader": condition, "preloader-crash": condition, "plugin-exception": condition, "steam-api": condition,
	"original-plugin": condition, "early-fork": condition, "newer-plugin": condition, "foreign-listener": condition, "no-console": condition,
	"no-steam": condition, "no-desktop": condition, "cloud-character": condition, "modded": condition,
}

var moments = []string{"boot", "menu", "world", "spawn", "quit", "exit"}

// Fault is one entry of the list.
type Fault struct {
	Name, Value string
	After       bool // the command has its effect first

	role         machine.Role
	boot, nth    int
	on, at       string
	every, fired bool
	seen         int
}

// Number is the fault's value, or otherwise when it has none.
func (f Fault) Number(otherwise float64) float64 {
	if n, err := strconv.ParseFloat(f.Value, 64); err == nil {
		return n
	}
	return otherwise
}

// Duration is the fault's value as seconds.
func (f Fault) Duration(otherwise time.Duration) time.Duration {
	return time.Duration(f.Number(otherwise.Seconds()) * float64(time.Second))
}

// List is the faults that fell due together.
type List []Fault

// Find picks one by name.
func (l List) Find(name string) (Fault, bool) {
	if i := slices.IndexFunc(l, func(f Fault) bool { return f.Name == name }); i >= 0 {
		return l[i], true
	}
	return Fault{}, false
}

// Set is the faults of one process. It is safe for concurrent use.
type Set struct {
	mu   sync.Mutex
	list List
}

// Parse reads "name[=value][,option...][;...]".
func Parse(text string) (*Set, error) {
	set := &Set{}
	for entry := range strings.SplitSeq(text, ";") {
		if entry = strings.TrimSpace(entry); entry == "" {
			continue
		}
		f, err := parse(entry)
		if err != nil {
			return nil, fault.At("VTLUA_SIM_FAULTS: "+entry, err)
		}
		set.list = append(set.list, f)
	}
	return set, nil
}

func parse(entry string) (f Fault, err error) {
	for i, part := range strings.Split(entry, ",") {
		key, value, _ := strings.Cut(strings.TrimSpace(part), "=")
		if plain, err := url.PathUnescape(value); err == nil {
			value = plain
		}
		number, _ := strconv.Atoi(value)
		switch {
		case i == 0:
			class, known := classes[key]
			if !known {
				return f, fault.New(fault.Usage, "there is no fault %q", key).
					WithFix("%s", fault.Suggest(key, slices.Sorted(maps.Keys(classes))))
			}
			f = Fault{Name: key, Value: value, After: class == reply}
		case key == "client" || key == "server":
			f.role = machine.Role(key)
		case key == "before" || key == "after":
			f.After = key == "after"
		case key == "every":
			f.every = true
		case key == "boot" && number > 0:
			f.boot = number
		case key == "nth" && number > 0:
			f.nth = number
		case key == "on" && value != "":
			f.on = value
		case key == "at" && slices.Contains(moments, value) && classes[f.Name] != reply:
			f.at = value
		default:
			return f, fault.New(fault.Usage, "%q is no option of this fault", part).
				WithFix("use client, server, boot=N, on=PREFIX, nth=N, every, before, after or at=%s", strings.Join(moments, "|"))
		}
	}
	if f.on == "" && f.nth == 0 && f.at == "" && !f.every && classes[f.Name] != reply {
		f.at, f.fired = "boot", classes[f.Name] == condition
	}
	return f, nil
}

// For keeps the faults that apply to one boot of one role.
func (s *Set) For(role machine.Role, boot int) *Set {
	return &Set{list: slices.DeleteFunc(slices.Clone(s.list), func(f Fault) bool {
		return f.role != "" && f.role != role || f.boot != 0 && f.boot != boot
	})}
}

// Holds finds a condition that has been triggered.
func (s *Set) Holds(name string) (Fault, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, f := range s.list {
		if f.Name == name && f.fired {
			return f, true
		}
	}
	return Fault{}, false
}

// Has reports whether Holds finds the condition.
func (s *Set) Has(name string) bool {
	_, ok := s.Holds(name)
	return ok
}

// Command counts a received command and returns the faults that it triggers.
func (s *Set) Command(text string) List {
	return s.due(func(f *Fault) bool { return f.at == "" && strings.HasPrefix(text, f.on) })
}

// Moment returns the faults that are due at a moment of the game's life.
func (s *Set) Moment(name string) List {
	return s.due(func(f *Fault) bool { return f.at == name })
}

func (s *Set) due(matches func(*Fault) bool) (due List) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range s.list {
		f := &s.list[i]
		if !matches(f) {
			continue
		}
		if f.seen++; f.seen == max(f.nth, 1) || f.every && f.fired {
			f.fired = true
			due = append(due, *f)
		}
	}
	return due
}
