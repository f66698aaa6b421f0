package process

import (
	"fmt"
	"os"
	"strings"
)

// identify reads the start in ticks since the boot, and so adds the boot's id.
func identify(pid int) (id Identity, running bool) {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	boot, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	// The fields follow the program's name, which may hold spaces and brackets.
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	const state, threads, start = 0, 17, 19
	if len(fields) <= start {
		return Identity{PID: pid}, false
	}
	// The first thread shows as a zombie while others may still write files.
	dead := strings.Contains("ZX", fields[state]) && (fields[threads] == "1" || fields[threads] == "0")
	return Identity{PID: pid, Start: fields[start] + "@" + strings.TrimSpace(string(boot))}, !dead
}
