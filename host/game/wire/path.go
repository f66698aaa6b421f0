package wire

import (
	"regexp"
	"strings"
)

var addedFields = regexp.MustCompile(`( [A-Za-z_]\w*=[^\s/\\]*)+$`)

// Path is the file's path after key, which is given with its space and "=". A
// path may hold spaces, so it runs to the end of the line, less any fields that
// a newer plugin has added there.
func Path(line, key string) string {
	_, path, _ := strings.Cut(line, key)
	return addedFields.ReplaceAllString(path, "")
}
