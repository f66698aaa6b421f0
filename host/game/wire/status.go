package wire

import (
	"context"
	"strconv"
	"strings"
)

// States are the game's states, as the plugin samples them once a frame.
var States = []string{"Unknown", MainMenu, "Loading", InWorldNoPlayer, InWorld}

// The states that vtlua waits for. A dedicated server stays InWorldNoPlayer.
const (
	MainMenu        = "MainMenu"
	InWorldNoPlayer = "InWorldNoPlayer"
	InWorld         = "InWorld"
)

// Fields are the key=value words of a line.
type Fields map[string]string

// ParseFields reads the key=value words of text. The plugin separates some
// with ", ", so a trailing comma is no part of a value.
func ParseFields(text string) Fields {
	fields := Fields{}
	for word := range strings.FieldsSeq(text) {
		if key, value, ok := strings.Cut(word, "="); ok && key != "" {
			if _, repeated := fields[key]; !repeated {
				fields[key] = strings.TrimRight(value, ",")
			}
		}
	}
	return fields
}

// True reports whether the field is "true", in any case.
func (f Fields) True(key string) bool { return strings.EqualFold(f[key], "true") }

// Number is the field as a number; ok is false when it is absent or none.
func (f Fields) Number(key string) (n float64, ok bool) {
	n, err := strconv.ParseFloat(f[key], 64)
	return n, err == nil
}

// Status asks for the game's STATUS, which answers while the game thread is
// frozen.
func (c *Conn) Status(ctx context.Context) (status Fields, err error) {
	err = c.exchange(ctx, "STATUS", answerTime, func() error {
		rest, err := c.prefixed("STATUS:")
		status = ParseFields(rest)
		return err
	})
	return status, err
}

// Subscribe turns the connection into a stream of states, and returns the
// present one. The game thread writes a push wherever it likes, even inside a
// reply, so the connection serves nothing else afterwards.
func (c *Conn) Subscribe(ctx context.Context) (state string, err error) {
	// The answer to STATE may be older than a push that overtook it.
	pushed := ""
	until := func(prefix string) func() error {
		return func() error {
			for {
				line, err := c.line()
				if push, ok := strings.CutPrefix(line, statePush); ok {
					pushed = push
				} else if rest, ok := strings.CutPrefix(line, prefix); ok || err != nil {
					state = rest
					return err
				} else {
					return garbled("expected %s, got %.80q", prefix, line)
				}
			}
		}
	}
	if err = c.exchange(ctx, "SUBSCRIBE_STATE", answerTime, until("SUBSCRIBED")); err == nil {
		err = c.exchange(ctx, "STATE", answerTime, until("STATE:"))
	}
	if pushed != "" {
		state = pushed
	}
	return state, err
}

const statePush = "STATE_CHANGED:"

// NextState blocks until the next push on a subscribed connection. When ctx
// ends first, the connection is still idle and closes as one.
func (c *Conn) NextState(ctx context.Context) (state string, err error) {
	err = c.exchange(ctx, "", 0, func() (err error) {
		state, err = c.prefixed(statePush)
		return err
	})
	c.broken = err != nil && ctx.Err() == nil
	return state, err
}
