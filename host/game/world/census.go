// Package world reads a game's world and acts in it. It never asserts: a reading
// is whole or it is an error, and an action returns what the game said it made.
// Only reads are polled.
package world

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/formats/saves"
	"vtlua/host/game/console"
	"vtlua/host/game/placement"
	"vtlua/host/game/reading"
)

// SavedRadius is the usual radius of Objects and Containers, in metres.
const SavedRadius = 40

const maxSavedRadius = 1024

// Object is one saved object of the world.
type Object struct {
	Prefab  string // "hash:N" when the server does not know it
	ID      string
	X, Y, Z float64
	Owner   string // a peer's id; "0" is nobody
}

// CensusOptions select from the saved objects.
type CensusOptions struct {
	Names
	Radius float64
	Prefab string
}

// Objects lists the saved objects in a circle, loaded or not. With a prefab it
// keeps only those, also where the server knows them by their hash alone.
func Objects(ctx context.Context, s Scope, at placement.Point, opts CensusOptions) ([]Object, error) {
	objects, err := savedObjects(ctx, s.Actor, at, opts.Radius, opts.Prefab)
	if err != nil || len(objects) > 0 {
		return objects, err
	}
	return nil, s.requirePrefab(ctx, opts.Prefab, opts.Names)
}

func savedObjects(ctx context.Context, a *console.Actor, at placement.Point, radius float64, prefab string) ([]Object, error) {
	lines, err := saved(ctx, a, "objects", "cli_zdos_at", at, radius)
	if err != nil {
		return nil, err
	}
	return parseObjects(lines, at, radius, prefab)
}

func saved(ctx context.Context, a *console.Actor, call, command string, at placement.Point, radius float64) ([]string, error) {
	if err := checkRadius(radius, 0.1, maxSavedRadius); err != nil {
		return nil, err
	}
	reply, err := reading.Server(ctx, a, call, command, float32(at.X), float32(at.Z), float32(radius))
	if reply == nil {
		return nil, err
	}
	if line, unreadable := reply.Line("ERROR: inventory "); unreadable {
		return nil, partial("%s", strings.TrimPrefix(line, "ERROR: "))
	}
	return reply.Lines, err
}

// checkRadius refuses what the plugin would refuse, or clamp without a word.
func checkRadius(radius, least, most float64) error {
	if radius >= least && radius <= most {
		return nil
	}
	return fault.New(fault.Invalid, "radius: must be from %v to %v metres, not %v", least, most, radius)
}

func partial(format string, args ...any) error {
	return fault.New(fault.Incomplete, "the census is incomplete: "+format, args...)
}

// census reads a reply of rows and one summary, and returns the summary's text
// after its prefix. row reports whether it understood a line that starts with one
// of the row prefixes. Other lines are a newer plugin's or another request's: the
// summary's count shows whether a row is missing.
func census(lines []string, prefix string, rowPrefixes []string, row func(line string) bool) (summary string, err error) {
	for _, line := range lines {
		rest, isSummary := strings.CutPrefix(line, prefix)
		isRow := slices.ContainsFunc(rowPrefixes, func(start string) bool { return strings.HasPrefix(line, start) })
		switch {
		case !isSummary && !isRow:
		case summary != "" || isRow && !row(line):
			return "", partial("it holds the line %.200q", line)
		case isSummary:
			summary = rest
		}
	}
	if summary == "" {
		return "", partial("its summary is missing, and it ends with %.200q", strings.Join(lines[max(0, len(lines)-1):], ""))
	}
	return summary, nil
}

// field is the word after key, which is given with its space and "=".
func field(text, key string) string {
	_, rest, _ := strings.Cut(text, key)
	value, _, _ := strings.Cut(rest, " ")
	return value
}

// named splits a row into the name after its prefix, which can hold spaces and
// anything else, and the rest from the last occurrence of next.
func named(line, prefix, next string) (name, rest string, ok bool) {
	line, ok = strings.CutPrefix(line, prefix)
	at := strings.LastIndex(line, next)
	if !ok || at < 0 {
		return "", "", false
	}
	return line[:at], line[at:], true
}

// echoes reports whether text is the number, rounded to one decimal.
func echoes(text string, asked float64) bool {
	n, ok := reading.Number(text)
	return ok && math.Abs(n-asked) < 0.06
}

func echoesPoint(summary string, at placement.Point) bool {
	centre, _, _ := strings.Cut(summary, " ")
	x, z, _ := strings.Cut(centre, ",")
	return echoes(x, at.X) && echoes(z, at.Z)
}

func checkSummary(summary string, sameArea bool, countKey string, rows int) error {
	switch {
	case !sameArea:
		return partial("it is of another area: %.200s", summary)
	case field(summary, countKey) != strconv.Itoa(rows):
		return partial("it has %d rows, and its summary says %.200s", rows, summary)
	}
	return nil
}

func parseObjects(lines []string, at placement.Point, radius float64, prefab string) ([]Object, error) {
	var objects []Object
	rows, unknown := 0, "hash:"+strconv.Itoa(int(saves.StableHash(prefab)))
	summary, err := census(lines, "OK: ZDOS_AT ", []string{"ZDO "}, func(line string) (ok bool) {
		name, rest, isRow := named(line, "ZDO ", " id=")
		o := Object{Prefab: name, ID: field(rest, " id="), Owner: field(rest, " owner=")}
		o.X, o.Y, o.Z, ok = reading.Vector(field(rest, " pos="))
		if rows++; prefab == "" || name == prefab || name == unknown {
			objects = append(objects, o)
		}
		return ok && isRow && o.ID != "" && o.Owner != ""
	})
	if err == nil {
		err = checkSummary(summary, echoesPoint(summary, at) && echoes(field(summary, " r="), radius), " objects=", rows)
	}
	if err != nil {
		return nil, err
	}
	return objects, nil
}
