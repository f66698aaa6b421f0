package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"vtlua/host/formats/logs"
	"vtlua/host/machine"
	"vtlua/host/sim/home"
)

// noise is content that no file system can compress or share.
func noise(size int) io.Reader {
	var seed [32]byte
	copy(seed[:], fmt.Sprint(rand.Uint64()))
	return io.LimitReader(rand.NewChaCha8(seed), int64(size))
}

// growInstall adds files to the simulated server's install, and returns its
// folder. The first three are game assemblies, which are pinned.
func (r *rig) growInstall(files, size int) string {
	r.vtlua("run", "boot.lua", "headless") // makes the machine
	dir := home.Home(filepath.Join(r.home, "sim")).Install(machine.Server)
	for i := range files {
		name := fmt.Sprintf("StreamingAssets/%d/bundle%d", i/100, i)
		if i < 3 {
			name = fmt.Sprintf("Managed/assembly_part%d.dll", i)
		}
		r.fill(filepath.Join(dir, home.Layouts()[1].Data, name), noise(size))
	}
	return dir
}

// stageRows takes a server, whose profile has a hard link for each of its
// files, as a Windows client's has. A Linux client's has none.
func stageRows(b *bench) ([]row, error) {
	r := b.rig("")
	install := r.growInstall(2000, 2e6)
	r.run("sync")
	took := medians(3, r.timed(b.binary, "--sim", "run", "boot.lua", "headless"), func() time.Duration {
		began := time.Now()
		r.fail(hashAll(install))
		return time.Since(began)
	})
	return []row{faster("Staging a 4 GB install of 2,000 files, with a boot at full speed and the teardown", took[0], took[1], "hashing it once", 10)}, r.close()
}

func hashAll(dir string) error {
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file, err := os.Open(path)
		if err == nil {
			_, err = io.Copy(sha256.New(), file)
			err = errors.Join(err, file.Close())
		}
		return err
	})
}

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

const logFile = "LogOutput.log"

// writeLog writes a log of which a share of the records is trouble.
func (r *rig) writeLog(size int, trouble []string, share float64) {
	text, random := new(bytes.Buffer), rand.New(rand.NewPCG(1, 1))
	for text.Len() < size {
		forms := chatter
		if random.Float64() < share {
			forms = trouble
		}
		fmt.Fprintf(text, forms[random.IntN(len(forms))], random.IntN(1e6))
	}
	r.fill(logFile, text)
}

func logRows(b *bench) (rows []row, _ error) {
	r := b.rig("", "LC_ALL=C") // grep's fastest
	for _, log := range []struct {
		name    string
		trouble []string
		share   float64
	}{
		{"2% warnings and exceptions", slices.Concat(warnings, exceptions), 0.02},
		{"90% warnings", warnings, 0.9},
		{"90% exceptions", exceptions, 0.9},
	} {
		r.writeLog(200e6, log.trouble, log.share)
		r.run("sync")
		took := medians(5, r.timed(b.binary, "inspect", logFile), r.timed("grep", "-cP", strings.Join(logs.BuiltInLines(), "|"), logFile))
		peak := r.peakMB("inspect", logFile)
		row := versus("Scanning a 200 MB log, "+log.name, took[0], took[1], "`grep -cP`", "2x, under 50 MB", took[1] >= 2*took[0] && peak < 50)
		rows = append(rows, row.withPeak(peak))
	}
	return rows, r.close()
}

// writeTests writes tests that need no game into spec/, a hundred in each file.
func (r *rig) writeTests(count int) {
	for file := range count / 100 {
		var text strings.Builder
		fmt.Fprintf(&text, "describe('part %d', function()\n  local door\n  before_each(function() door = { name = 'oak', size = { 2, 3 } } end)\n", file)
		for i := range 100 {
			fmt.Fprintf(&text, "  it('case %d', function()\n    assert.equal(%d, %[1]d + door.size[1])\n"+
				"    assert.same({ name = 'oak', size = { 2, 3 } }, door)\n    assert.matches('^o', door.name)\n  end)\n", i, i+2)
		}
		r.write(fmt.Sprintf("spec/part%d_spec.lua", file), text.String()+"end)\n")
	}
}

func runnerRows(b *bench) ([]row, error) {
	r := b.rig("")
	r.writeTests(2000)
	took := medians(5, r.timed(b.binary, "test", "spec"), r.timed("busted", "--lua=lua5.1", "spec"))
	return []row{faster("2,000 tests without a game", took[0], took[1], "busted on lua5.1", 1)}, r.close()
}

func startRows(b *bench) ([]row, error) {
	r := b.rig("")
	r.write("empty.lua", "")
	took, peak := medians(51, r.timed(b.binary, "run", "empty.lua"))[0], r.peakMB("run", "empty.lua")
	start := figure("`vtlua run` of an empty script", shown(took), "under 15 ms and 30 MB", took < 15*time.Millisecond && peak < 30)
	return []row{start.withPeak(peak)}, r.close()
}
