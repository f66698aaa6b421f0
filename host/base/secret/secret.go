// Package secret keeps passwords out of everything that vtlua writes, prints or
// hands to a script. A secret is recognised as it is, and as JSON, XML, a URL
// or UTF-16 would spell it. What is written or printed also loses the ids that
// identify the user.
package secret

import (
	"slices"
	"strings"
	"sync"
)

// Mask stands where a secret was.
const Mask = "[redacted]"

// Set is the secrets of one process, safe for concurrent use. The zero Set is
// empty, and a nil one can be read.
type Set struct {
	mu     sync.RWMutex
	forms  []form // longest first; replaced and never changed, so readers need no lock
	values []string
	hidden []string
}

// Add makes the values secrets. The empty string is none.
func (s *Set) Add(values ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	forms := slices.Clone(s.forms)
	for _, value := range values {
		if value == "" || slices.Contains(s.values, value) {
			continue
		}
		s.values = append(s.values, value)
		for _, f := range formsOf(value) {
			if !slices.Contains(forms, f) {
				forms = append(forms, f)
			}
		}
	}
	slices.SortStableFunc(forms, func(a, b form) int { return len(b.text) - len(a.text) })
	s.forms = forms
}

// Values lists the secrets as they were added.
func (s *Set) Values() []string {
	if s == nil {
		return nil
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.Clone(s.values)
}

// Hide marks an environment variable as one that scripts may not read.
func (s *Set) Hide(variable string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hidden = append(s.hidden, variable)
}

// Hidden reports whether Hide named the variable. Case is ignored, as Windows
// ignores it.
func (s *Set) Hidden(variable string) bool {
	if s == nil {
		return false
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.ContainsFunc(s.hidden, func(name string) bool { return strings.EqualFold(name, variable) })
}

// Empty reports whether there is nothing to redact.
func (s *Set) Empty() bool { return len(s.current()) == 0 }

// Contains reports whether text holds a secret in any spelling.
func (s *Set) Contains(text string) bool {
	return slices.ContainsFunc(s.current(), func(f form) bool { return strings.Contains(text, f.text) })
}

// HasWord reports whether a secret stands in text as a word of its own, and
// not as a part of one, as valheim is of valheim.session/state.
func (s *Set) HasWord(text string) bool {
	if !s.Contains(text) {
		return false
	}
	spaces := strings.NewReplacer(`"`, " ", "=", " ")
	text = " " + spaces.Replace(text) + " "
	return slices.ContainsFunc(s.current(), func(f form) bool { return strings.Contains(text, " "+spaces.Replace(f.text)+" ") })
}

// Redact is text as it may be written or printed: without secrets, and Anonymous.
func (s *Set) Redact(text string) string { return Anonymous(s.ForScript(text)) }

// ForScript masks only the secrets. A script may need an id, to ban a player for instance.
func (s *Set) ForScript(text string) string {
	if !s.Contains(text) {
		return text
	}
	masked, _ := mask(s.current(), []byte(text), true)
	return string(masked)
}

func (s *Set) current() []form {
	if s == nil {
		return nil
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.forms
}
