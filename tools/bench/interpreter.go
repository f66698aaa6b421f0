package main

import (
	"strconv"
	"time"
)

// interpreterRows times the works of growth.lua at two sizes, as whole processes, beside lua5.1.
func interpreterRows(b *bench) (rows []row, _ error) {
	r := b.rig("")
	for _, work := range []struct {
		title, name string
		size        int
	}{
		{"Compile 10,000 table rows", "rows", 10_000},
		{"Add a string key, `pairs`, delete it, 40,000 times", "names", 40_000},
		{"The same with an integer key", "numbers", 40_000},
		{"`#` of an emptied list of 40,000, as often", "length", 40_000},
		{"Catch 30,000 errors", "errors", 30_000},
	} {
		var ours, theirs [2]time.Duration
		for i, size := range []string{strconv.Itoa(work.size), strconv.Itoa(10 * work.size)} {
			took := medians(3, r.timed(b.binary, "run", "growth.lua", work.name, size), r.timed("lua5.1", "growth.lua", work.name, size))
			ours[i], theirs[i] = took[0], took[1]
		}
		measured := scaled(work.title, ours[0], ours[1])
		for i, cell := range scaled("", theirs[0], theirs[1]).cells[1:] {
			measured.cells[i+1] += " (lua5.1: " + cell + ")"
		}
		rows = append(rows, measured)
	}
	return rows, r.close()
}
