package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// RemoveAll is like os.RemoveAll, but changes nothing about a file except its
// name. Go may clear a read-only attribute to delete a file, and a hard link
// shares its attributes with the install's file.
func RemoveAll(path string) error {
	// Virus scanners let go a moment late, and Unity's crash handler only once it has written its dump.
	for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(50 * time.Millisecond) {
		err := RemoveNow(path)
		busy := errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_ACCESS_DENIED) || errors.Is(err, windows.ERROR_DIR_NOT_EMPTY)
		if !busy || time.Now().After(deadline) {
			return err
		}
	}
}

// RemoveNow is RemoveAll without its wait for files that are open.
func RemoveNow(path string) error {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case info.Mode().IsRegular() && info.Mode()&0o200 == 0:
		return unlink(path)
	case info.Mode().IsRegular():
		if err := os.Remove(path); !errors.Is(err, windows.ERROR_ACCESS_DENIED) || unlink(path) != nil {
			return err
		}
		return nil
	case info.IsDir(): // a junction or a link is none
		entries, err := os.ReadDir(path)
		for i := 0; err == nil && i < len(entries); i++ {
			err = RemoveNow(filepath.Join(path, entries[i].Name()))
		}
		if err != nil {
			return err
		}
	}
	return os.Remove(path)
}

// unlink removes a name even of a read-only file. Unlike DeleteFile it does not
// ask for the check that refuses every link to a running program or loaded DLL.
func unlink(path string) error {
	wide, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return err
	}
	const share = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	handle, err := windows.CreateFile(wide, windows.DELETE, share, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_OPEN_REPARSE_POINT, 0)
	if err == nil {
		defer windows.CloseHandle(handle) //nolint:errcheck // nothing was written
		flags := uint32(windows.FILE_DISPOSITION_DELETE | windows.FILE_DISPOSITION_POSIX_SEMANTICS | windows.FILE_DISPOSITION_IGNORE_READONLY_ATTRIBUTE)
		err = windows.SetFileInformationByHandle(handle, windows.FileDispositionInfoEx, (*byte)(unsafe.Pointer(&flags)), uint32(unsafe.Sizeof(flags)))
	}
	if err != nil {
		return &os.PathError{Op: "remove the read-only file", Path: path, Err: err}
	}
	return nil
}
