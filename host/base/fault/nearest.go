package fault

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// How many names Suggest lists: all of a short list, or a sample of a long one.
const (
	listedWhole  = 40
	listedSample = 10
)

// Suggest is the fix for a name that is not known: it offers the one that was
// probably meant, or else lists the valid ones.
func Suggest(name string, known []string) string {
	if nearest := Nearest(name, known); nearest != "" {
		return "did you mean " + nearest + "?"
	}
	return Choices(name, known)
}

// SuggestOr is Suggest with advice for when the name is no slip.
func SuggestOr(name string, known []string, otherwise string) string {
	if nearest := Nearest(name, known); nearest != "" {
		return "did you mean " + nearest + "? If not: " + otherwise
	}
	return otherwise + "; " + Choices(name, known)
}

// Choices lists the valid names. Of a long list it gives those most like name.
func Choices(name string, known []string) string {
	names := slices.Compact(slices.Sorted(slices.Values(known)))
	switch {
	case len(names) == 0:
		return "there are none to choose from"
	case len(names) == 1:
		return "the only valid name is " + names[0]
	case len(names) <= listedWhole:
		return "the valid names are " + strings.Join(names, ", ")
	}
	name = simplified(name)
	distances := make(map[string]int, len(names))
	for _, k := range names {
		if plain := simplified(k); !strings.Contains(plain, name) {
			distances[k] = edits(name, plain)
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(distances[a], distances[b]) })
	return fmt.Sprintf("the %d valid names include %s", len(names), strings.Join(names[:listedSample], ", "))
}

// Nearest is the known name of which name is probably a misspelling, or "".
func Nearest(name string, known []string) string {
	name = simplified(name)
	best, least := "", 0
	for _, k := range known {
		if d, ok := near(name, simplified(k)); ok && (best == "" || d < least || d == least && k < best) {
			best, least = k, d
		}
	}
	return best
}

// near accepts about one slip in four letters, and an ending that was added or left off.
func near(a, b string) (distance int, ok bool) {
	if len(a) > len(b) {
		a, b = b, a
	}
	extra := len(b) - len(a)
	switch {
	case len(a) >= 3 && extra <= len(a)+2 && strings.HasPrefix(b, a):
		return extra, true
	case extra > 3 || extra > 1 && strings.HasSuffix(b, a): // a prefix makes another word, as in unprotect
		return 0, false
	}
	distance = edits(a, b)
	return distance, distance <= min((len(b)+1)/4, 3)
}

// edits counts two letters in the wrong order as one slip.
func edits(a, b string) int {
	for i := 0; len(a) == len(b) && i+1 < len(a); i++ {
		if a[i] != b[i] {
			if a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:] {
				return 1
			}
			break
		}
	}
	return levenshtein.ComputeDistance(a, b)
}

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// simplified drops what differs between PascalCase and snake_case.
func simplified(name string) string {
	// Nobody mistypes a name this long, and the distance is quadratic.
	return separators.Replace(strings.ToLower(name[:min(len(name), 200)]))
}
