package fault

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest is the known name that is spelled most like name, or "" when there
// are none.
func Nearest(name string, known []string) string {
	// Nobody mistypes a name this long, and the distance is quadratic.
	name = strings.ToLower(name[:min(len(name), 100)])
	best, least := "", 0
	for _, k := range known {
		d := levenshtein.ComputeDistance(name, strings.ToLower(k))
		if best == "" || d < least || d == least && k < best {
			best, least = k, d
		}
	}
	return best
}
