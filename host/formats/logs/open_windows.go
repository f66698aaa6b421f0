package logs

import (
	"os"
	"path/filepath"
)

// openShared lets others write, rename and delete the file meanwhile. os.Open
// would forbid the last two; opening through a Root does not.
func openShared(path string) (*os.File, error) {
	return os.OpenInRoot(filepath.Dir(path), filepath.Base(path))
}
