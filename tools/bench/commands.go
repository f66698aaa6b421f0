package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"sync"
	"time"
)

// repeats is how often each command is sent.
const repeats = 100

// commandRows sends the same commands to an owned server, to an attached one,
// and to that one again by upstream's method.
func commandRows(b *bench) ([]row, error) {
	var owned outcome
	var side sync.WaitGroup
	own, r := b.rig(b.timing), b.rig(b.timing)
	side.Go(func() { owned = own.vtlua("run", "commands.lua", strconv.Itoa(repeats)) })

	operator := r.start(b.binary, "sim", "--server")
	described := operator.await(`"pins"`)
	attached := r.run(b.binary, "run", "commands.lua", strconv.Itoa(repeats), described)
	upstream := func(commands ...string) time.Duration {
		took, err := upstreamCall(described, commands)
		r.fail(err)
		return took
	}
	mutation, read := upstream("plain_add 1"), upstream("cli_peers")
	extension := upstream("cli_extensions", "cli_extension test.plain/add 1")
	operator.stop()
	side.Wait()
	return []row{
		faster("A command on an owned game", owned.lap("mutation")/repeats, mutation, "a pin check, then the command", 4),
		faster("An extension call on an owned game", owned.lap("extension")/repeats, extension, "four trips, to discover and invoke", 8),
		faster("A read on an attached game", attached.lap("read")/repeats, read, "two serial trips", 2),
		faster("A mutation on an attached game", attached.lap("mutation")/repeats, mutation, "two serial trips", 1.5),
	}, errors.Join(own.close(), r.close())
}

// upstreamCall times one call as ValheimTesting makes it: on one connection, a
// strict pin check before each of its commands. The game is as `vtlua sim` described it.
func upstreamCall(described string, commands []string) (time.Duration, error) {
	var game struct {
		Port     int
		Pins     map[string]string
		WorldUID string
	}
	if err := json.Unmarshal([]byte(described), &game); err != nil {
		return 0, err
	}
	check := "cli_expect --strict worlduid=" + game.WorldUID
	for guid, md5 := range game.Pins {
		check += " " + guid + "=" + md5
	}
	conn, err := net.Dial("tcp4", fmt.Sprint("127.0.0.1:", game.Port))
	if err != nil {
		return 0, err
	}
	defer conn.Close()
	lines := bufio.NewScanner(conn)
	for lines.Scan() && !strings.HasPrefix(lines.Text(), "VALHEIM_CLI_CAPS") {
	}
	const calls = repeats / 4 // each takes as long as the one before
	began := time.Now()
	for range calls {
		for _, command := range commands {
			for _, text := range []string{check, command} {
				fmt.Fprintf(conn, "CMDT:30:%s\n", text)
				last := ""
				for lines.Scan() && lines.Text() != "END_OUTPUT" {
					last = lines.Text()
				}
				if !strings.HasPrefix(last, "OK") {
					return 0, fmt.Errorf("the reply to %s ends with %q", text, last)
				}
			}
		}
	}
	return time.Since(began) / calls, nil
}
