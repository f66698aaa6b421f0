package fault

import "fmt"

// Count is a number with its noun for a message, as "1 mod" or "2 mods".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
