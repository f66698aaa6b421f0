package decode

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"golang.org/x/text/encoding"
	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"vtlua/host/base/fault"
)

// MaxTextBytes is the size of the largest script, plan or JSON text.
const MaxTextBytes = 32 << 20

// Text turns a file's bytes into UTF-8. Windows editors write a byte order
// mark, and PowerShell writes UTF-16.
func Text(raw []byte) ([]byte, error) {
	text, _, err := transform.Bytes(xunicode.BOMOverride(encoding.Nop.NewDecoder()), raw)
	return text, err
}

// TextFile reads a file that a person wrote, as Text does.
func TextFile(path string) ([]byte, error) {
	if err := CheckPath(path); err != nil {
		return nil, err
	}
	text, err := readText(path)
	var failed *fs.PathError
	if errors.As(err, &failed) {
		err = fault.New(fault.Invalid, "cannot be read: %w", failed.Err).WithFix("check the path")
	}
	return text, fault.At(path, err)
}

func readText(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	raw, err := io.ReadAll(io.LimitReader(file, MaxTextBytes+1))
	if err != nil {
		return nil, err
	}
	if len(raw) > MaxTextBytes {
		return nil, tooLarge()
	}
	return Text(raw)
}

func tooLarge() error {
	return fault.New(fault.Invalid, "is larger than the limit of %d MiB", MaxTextBytes>>20)
}

// Path is a field that names a file or a folder.
type Path string

// Decode refuses what CheckPath refuses.
func (p *Path) Decode(value any) error {
	var text string
	if err := Into(value, &text); err != nil {
		return err
	}
	*p = Path(text)
	return CheckPath(text)
}

// In resolves p against dir; an empty path stays empty. A relative path may
// use either separator, so that a repository works on every system.
func (p Path) In(dir string) string {
	if p == "" {
		return ""
	}
	if filepath.IsAbs(string(p)) {
		return filepath.Clean(string(p))
	}
	return filepath.Join(dir, strings.ReplaceAll(string(p), `\`, "/"))
}

// CheckPath refuses control characters, which is what "C:\games\temp" holds
// once Lua or JSON has read its backslashes as escapes.
func CheckPath(path string) error {
	if strings.ContainsFunc(path, unicode.IsControl) {
		return fault.New(fault.Invalid, "the path %q holds a control character: a single backslash starts an escape", path).
			WithFix(`write it with forward slashes, as "C:/Games/Valheim", or double each backslash`)
	}
	return nil
}
