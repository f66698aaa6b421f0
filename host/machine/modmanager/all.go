package modmanager

import "vtlua/host/machine"

// Folders lists the folder of every manager's every profile.
func Folders(m *machine.Machine) (dirs []string) {
	for _, p := range list(m) {
		dirs = append(dirs, p.Dir)
	}
	return dirs
}
