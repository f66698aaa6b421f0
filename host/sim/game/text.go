package game

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"

	"vtlua/host/sim/terrain"
)

// culture is how a .NET culture writes numbers.
type culture struct{ decimal, group string }

var invariant = culture{".", ""}

// locale is the process's own culture, which a few commands use.
func (g *game) locale() culture {
	switch f, _ := g.faults.Holds("locale"); f.Value {
	case "de":
		return culture{",", "."}
	case "fr":
		return culture{",", "\u00a0"}
	}
	return culture{".", ","}
}

// parse reads a finite float32. .NET drops group separators wherever they stand.
func (c culture) parse(text string) (float64, bool) {
	if text = strings.ReplaceAll(text, c.group, ""); strings.Trim(text, "0123456789+-eE"+c.decimal) != "" || c.decimal != "." && strings.Contains(text, ".") {
		return 0, false
	}
	n, err := strconv.ParseFloat(strings.Replace(text, c.decimal, ".", 1), 32)
	return n, err == nil
}

func (c culture) format(separator string, decimals int, numbers ...float64) string {
	parts := make([]string, len(numbers))
	for i, n := range numbers {
		scale := math.Pow10(decimals)
		parts[i] = strings.Replace(strconv.FormatFloat(math.Round(n*scale)/scale+0, 'f', decimals, 64), ".", c.decimal, 1)
	}
	return strings.Join(parts, separator)
}

func fixed(decimals int, numbers ...float64) string {
	return invariant.format(",", decimals, numbers...)
}

func triple(decimals int, v terrain.Vec) string { return fixed(decimals, v.X, v.Y, v.Z) }

// read fills the targets from the arguments that start at first. Targets beyond the last argument keep their defaults.
func (c *call) read(with culture, first int, targets ...*float64) bool {
	for i, target := range targets {
		if first+i < len(c.args) {
			n, ok := with.parse(c.args[first+i])
			if !ok {
				return false
			}
			*target = n
		}
	}
	return true
}

// numbers is read in the invariant culture, answering a bad argument with the usage.
func (c *call) numbers(first int, targets ...*float64) bool {
	return c.require(c.read(invariant, first, targets...))
}

// require answers with the usage unless the arguments are ok.
func (c *call) require(ok bool) bool {
	if !ok && c.owner != "" {
		c.fail("usage", strings.TrimSpace(c.name+" "+c.usage))
	} else if !ok {
		c.printUsage()
	}
	return ok
}

func (c *call) word(i int) string {
	if i < len(c.args) {
		return c.args[i]
	}
	return ""
}

func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// title is a boolean as .NET prints it.
func title(b bool) string { return either(b, "True", "False") }

func underscored(text string) string { return strings.ReplaceAll(text, " ", "_") }

// data is a JSON object.
type data = map[string]any

func encode(value any) (string, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return strings.TrimSuffix(text.String(), "\n"), err
}

// orNull is the value where it is known, else JSON's null.
func orNull(known bool, value any) any {
	if known {
		return value
	}
	return nil
}
