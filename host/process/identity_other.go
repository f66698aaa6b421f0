//go:build !darwin

package process

import (
	"slices"

	psutil "github.com/shirou/gopsutil/v4/process"
)

func hasVariable(p *psutil.Process, entry string) bool {
	environment, _ := p.Environ() // unreadable for other users' processes, which are not ours
	return slices.Contains(environment, entry)
}
