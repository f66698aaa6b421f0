package bepinex

import (
	"slices"
	"strconv"
	"strings"
)

// Version is a System.Version: two to four numbers.
type Version []int

// ParseVersion reads text as .NET does, and gives nil where .NET throws.
func ParseVersion(text string) Version {
	parts := strings.SplitN(text, ".", 5)
	if len(parts) < 2 || len(parts) > 4 {
		return nil
	}
	version := make(Version, len(parts))
	for i, part := range parts {
		n, err := strconv.ParseInt(strings.Trim(part, " \t\n\v\f\r"), 10, 32)
		if err != nil || n < 0 {
			return nil
		}
		version[i] = int(n)
	}
	return version
}

// Less orders versions as .NET does: a missing part comes before 0, so 1.2 is
// older than 1.2.0. Nothing is less than nil.
func (v Version) Less(other Version) bool { return slices.Compare(v, other) < 0 }

func (v Version) String() string {
	parts := make([]string, len(v))
	for i, n := range v {
		parts[i] = strconv.Itoa(n)
	}
	return strings.Join(parts, ".")
}
