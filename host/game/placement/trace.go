package placement

import (
	"strconv"
	"strings"

	"vtlua/host/game/reading"
	"vtlua/host/game/wire"
)

const tracePrefix = "OK: TELEPORT_TRACE "

// Timing is the game's account of one teleport, in milliseconds since its trace
// was armed. A phase that was never seen is -1.
type Timing struct {
	ID                                                      int `json:"Id"`
	Distant                                                 bool
	RequestedMs, MovedMs, AreaReadyMs, FloorReadyMs, DoneMs int
	FloorAtDone                                             bool
	FinalX, FinalY, FinalZ                                  float64
	Raw                                                     string `lua:"-"`
}

// parseTrace accepts only a whole, consistent line about the armed trace.
func parseTrace(line string, id int) (Timing, error) {
	t := Timing{Raw: line}
	bad := func(why string) (Timing, error) {
		return Timing{}, reading.Garbled("the teleport's trace %s: %.300q", why, line)
	}
	words, ok := strings.CutPrefix(line, tracePrefix)
	fields := wire.ParseFields(words)
	for name := range strings.FieldsSeq("id distant requestedMs movedMs areaReadyMs floorReadyMs doneMs floorAtDone final") {
		if !ok || strings.Count(" "+words, " "+name+"=") != 1 {
			return bad("does not have each of its fields once")
		}
	}
	for name, into := range map[string]*int{"id": &t.ID, "requestedMs": &t.RequestedMs, "movedMs": &t.MovedMs,
		"areaReadyMs": &t.AreaReadyMs, "floorReadyMs": &t.FloorReadyMs, "doneMs": &t.DoneMs} {
		n, err := strconv.Atoi(fields[name])
		*into, ok = n, ok && err == nil
	}
	for name, into := range map[string]*bool{"distant": &t.Distant, "floorAtDone": &t.FloorAtDone} {
		*into, ok = fields[name] == "True", ok && (fields[name] == "True" || fields[name] == "False")
	}
	var finite bool
	t.FinalX, t.FinalY, t.FinalZ, finite = reading.Vector(fields["final"])
	inOrder := func(ms int) bool { return ms == -1 || t.RequestedMs <= ms && ms <= t.DoneMs }
	switch {
	case !ok || !finite:
		return bad("has a malformed field")
	case t.ID != id:
		return bad("is not the armed one, " + strconv.Itoa(id))
	case t.RequestedMs < 0 || t.DoneMs < t.RequestedMs || !inOrder(t.MovedMs) || !inOrder(t.AreaReadyMs) || !inOrder(t.FloorReadyMs):
		return bad("has a phase outside the teleport")
	case t.FloorAtDone != (t.FloorReadyMs >= 0) || t.FloorAtDone && (t.AreaReadyMs < 0 || t.AreaReadyMs > t.FloorReadyMs):
		return bad("contradicts itself about the floor")
	}
	return t, nil
}
