package machine

import "vtlua/host/base/files"

// These have moved to package files.
var (
	Files  = files.List
	Inside = files.Inside
)
