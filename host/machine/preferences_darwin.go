package machine

import (
	"bytes"
	"context"
	"os/exec"
)

func systemPreferences() PreferenceStore { return defaultsDomain("com.coffeestain.valheim-steam") }

// defaultsDomain goes through the defaults tool, because macOS caches the
// domain's .plist and would write over a restored file.
type defaultsDomain string

// Export gives an empty dictionary for a domain that does not exist.
func (d defaultsDomain) Export(ctx context.Context) ([]byte, error) {
	return exec.CommandContext(ctx, "/usr/bin/defaults", "export", string(d), "-").Output()
}

func (d defaultsDomain) Import(ctx context.Context, exported []byte) error {
	// An import keeps the keys that it does not name. A domain that does not exist cannot be deleted.
	_ = exec.CommandContext(ctx, "/usr/bin/defaults", "delete", string(d)).Run()
	cmd := exec.CommandContext(ctx, "/usr/bin/defaults", "import", string(d), "-")
	cmd.Stdin = bytes.NewReader(exported)
	return cmd.Run()
}
