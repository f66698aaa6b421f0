package logs

import (
	"bufio"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var logMB = flag.Int("log-mb", 200, "the size of each benchmark's log")

// Each %d takes a random number, so that lines differ as they do in a real log.
var (
	chatter = []string{
		"[Info   : Unity Log] 01/02/2027 03:04:05: Placed locations in zone %d,12  duration 4.0013 ms\n\n",
		"[Info   : Unity Log] 01/02/2027 03:04:05: Connections 1 ZDOS:%d  sent:0 recv:412\n\n",
		"[Debug  :    Jotunn] Registered the prefab piece_door_%d with its mocks resolved\n",
		"[Message:     Doors] Synced the configuration of peer %d from the server\n",
		"[Info   :valheimCLI] Queued CLI command #%d (timeout 30s): cli_extension valheim.session/state\n",
	}
	warnings = []string{
		"[Warning: Unity Log] 01/02/2027 03:04:05: Missing prefab hash: -%d\n\n",
		"[Warning: Unity Log] The referenced script on this Behaviour (Game Object 'door_%d') is missing!\n",
		"[Warning:     Doors] Door %d has no hinge and stays shut\n",
	}
	exceptions = []string{
		"[Error  : Unity Log] NullReferenceException: Object reference not set to an instance of an object\nStack trace:\n" +
			"Doors.Hinge.Update () (at <%d>:0)\n(wrapper dynamic-method) Player.DMD<Player::Update>(Player)\nUnityEngine.Object.Instantiate[T] (T original) (at <8f2c>:0)\n\n",
	}
)

// generate writes a log of which a share of the records is noise.
func generate(b *testing.B, noise []string, share float64, edit *strings.Replacer) string {
	file, err := os.Create(filepath.Join(b.TempDir(), "LogOutput.log"))
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	w, random := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 1))
	for size := 0; size < *logMB*1e6; {
		forms := chatter
		if random.Float64() < share {
			forms = noise
		}
		n, _ := edit.WriteString(w, fmt.Sprintf(forms[random.IntN(len(forms))], random.IntN(1e6)))
		size += n
	}
	if err := w.Flush(); err != nil {
		b.Fatal(err)
	}
	return file.Name()
}

// BenchmarkScan also times `grep -cP` with the same line patterns, where there is one.
func BenchmarkScan(b *testing.B) {
	var patterns []string
	for _, d := range builtIn {
		patterns = append(patterns, d.line)
	}
	for _, log := range []struct {
		name  string
		noise []string
		share float64
		edit  []string
	}{
		{"usual", append(warnings, exceptions...), 0.02, nil},
		{"crlf-invalid-utf8", append(warnings, exceptions...), 0.02, []string{"\n", "\r\n", "door", "T\xfcr"}},
		{"mostly-warnings", warnings, 0.9, nil},
		{"mostly-exceptions", exceptions, 0.9, nil},
	} {
		b.Run(log.name, func(b *testing.B) {
			r, path := compile(b, nil), generate(b, log.noise, log.share, strings.NewReplacer(log.edit...))
			b.SetBytes(int64(*logMB * 1e6))
			b.ReportAllocs()
			for b.Loop() {
				if result := r.Scan(b.Context(), path, Options{}); result.Problem != nil || result.Findings == nil {
					b.Fatal(asJSON(result))
				}
			}
			grep := exec.Command("grep", "-cP", strings.Join(patterns, "|"), path)
			grep.Env = append(os.Environ(), "LC_ALL=C") // its fastest
			start := time.Now()
			if _, err := grep.Output(); err == nil {
				b.ReportMetric(time.Since(start).Seconds()/b.Elapsed().Seconds()*float64(b.N), "x-grep")
			}
		})
	}
}
