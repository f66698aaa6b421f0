package world

import (
	"bytes"
	"context"
	"encoding/base64"
	"os"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/game/console"
	"vtlua/host/game/reading"
)

const (
	pngStart = "\x89PNG\r\n\x1a\n"
	pngEnd   = "IEND\xaeB`\x82"
)

// Screenshot has the client write its screen to there, an absolute path that ends in .png, which
// fetch copies to path. The game writes after it has replied, so this waits for the whole file.
func Screenshot(ctx context.Context, a *console.Actor, path, there string, fetch func(context.Context) error) error {
	if err := reading.Client(a, "screenshot"); err != nil {
		return err
	}
	token := base64.RawURLEncoding.EncodeToString([]byte(there))
	if _, err := a.Line(ctx, "OK: screenshot queued ", "cli_screenshot_path64", token, console.Own); err != nil {
		return err
	}
	ctx, cancel := console.Within(ctx, 30*time.Second, "the %s did not write the screenshot %s", a.Name(), path)
	defer cancel()
	return a.Poll(ctx, 100*time.Millisecond, func(ctx context.Context) error {
		var image []byte
		err := fetch(ctx)
		if err == nil {
			image, err = os.ReadFile(path) // Windows refuses while the game has it open
		}
		switch {
		case fault.Fatal(err):
			return err
		case err != nil:
			return fault.New(fault.Incomplete, "%w", err)
		case !bytes.HasPrefix(image, []byte(pngStart)) || !bytes.HasSuffix(image, []byte(pngEnd)):
			return fault.New(fault.Incomplete, "its %d bytes are no whole PNG", len(image))
		}
		return nil
	})
}
