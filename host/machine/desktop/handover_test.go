package desktop

import (
	"io"
	"os"
	"runtime"
	"strings"
	"testing"

	"vtlua/internal/fixture"
)

func TestTheSecondProcessGetsTheLoginsPipesAndSettings(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Wine has no socket files")
	}
	t.Setenv("VTLUA_HOME", "over there")
	var path string
	arrive, undone := make(chan struct{}), false
	conn, err := handOver(func(socket string) (func(), error) {
		path = socket
		go func() {
			defer close(arrive)
			if from, to, err := Arrive(socket); err == nil {
				_, _ = io.CopyN(to, from, 3)
				_, _ = io.WriteString(to, os.Getenv("VTLUA_HOME"))
				to.(io.Closer).Close()
			}
		}()
		return func() { undone = true }, nil
	})
	fixture.Must(t, err)
	open, _ := io.Pipe()
	defer open.Close()
	var got strings.Builder
	fixture.Must(t, Relay(io.MultiReader(strings.NewReader("\x00\r\n"), open), &got, conn))
	<-arrive
	if _, err := os.Stat(path); got.String() != "\x00\r\nover there" || !undone || err == nil {
		t.Errorf("got %q; the start was undone: %v; the socket: %v", &got, undone, err)
	}
}
