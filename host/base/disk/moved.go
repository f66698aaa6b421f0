package disk

import "vtlua/host/base/files"

// These have moved to package files.
var (
	RemoveAll = files.RemoveAll
	Files     = files.Walk
)
