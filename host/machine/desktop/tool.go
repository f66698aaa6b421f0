//go:build windows || darwin

package desktop

import (
	"encoding/xml"
	"fmt"
	"os/exec"
	"strings"
)

func runTool(name string, arguments ...string) error {
	if output, err := exec.Command(name, arguments...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s %s: %w: %s", name, arguments[0], err, strings.TrimSpace(string(output)))
	}
	return nil
}

func xmlText(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // a Builder takes all
	return escaped.String()
}
