package vm

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"
)

// dateLayouts are strftime's conversions in the C locale; the library's differ.
var dateLayouts = map[byte]string{
	'a': "Mon", 'A': "Monday", 'b': "Jan", 'B': "January", 'c': time.ANSIC, 'd': "02", 'D': "01/02/06", 'e': "_2",
	'F': time.DateOnly, 'h': "Jan", 'H': "15", 'I': "03", 'j': "002", 'm': "01", 'M': "04", 'n': "\n", 'p': "PM", 'P': "pm",
	'r': "03:04:05 PM", 'R': "15:04", 'S': "05", 't': "\t", 'T': time.TimeOnly, 'x': "01/02/06", 'X': time.TimeOnly,
	'y': "06", 'Y': "2006", 'z': "-0700", 'Z': "MST", '%': "%",
}

// dateField is one conversion of strftime, or "" for an unknown one.
func dateField(t time.Time, conversion byte) string {
	isoYear, isoWeek := t.ISOWeek()
	sinceSunday, sinceMonday := int(t.Weekday()), int(t.Weekday()+6)%7
	switch conversion {
	case 'C':
		return fmt.Sprintf("%02d", t.Year()/100)
	case 'g':
		return fmt.Sprintf("%02d", isoYear%100)
	case 'G':
		return strconv.Itoa(isoYear)
	case 'k':
		return fmt.Sprintf("%2d", t.Hour())
	case 'l':
		return fmt.Sprintf("%2s", t.Format("3"))
	case 's':
		return strconv.FormatInt(t.Unix(), 10)
	case 'u':
		return strconv.Itoa(sinceMonday + 1)
	case 'U':
		return fmt.Sprintf("%02d", (t.YearDay()+6-sinceSunday)/7)
	case 'V':
		return fmt.Sprintf("%02d", isoWeek)
	case 'w':
		return strconv.Itoa(sinceSunday)
	case 'W':
		return fmt.Sprintf("%02d", (t.YearDay()+6-sinceMonday)/7)
	}
	return t.Format(dateLayouts[conversion])
}

func osDate(L *lua.LState) int {
	t := time.Unix(int64(optInt(L, 2, int(time.Now().Unix()))), 0)
	format, utc := strings.CutPrefix(optString(L, 1, "%c"), "!")
	if utc {
		t = t.UTC()
	}
	if format == "*t" {
		return Return(L, map[string]any{"year": t.Year(), "month": int(t.Month()), "day": t.Day(), "hour": t.Hour(), "min": t.Minute(),
			"sec": t.Second(), "wday": int(t.Weekday()) + 1, "yday": t.YearDay(), "isdst": t.IsDST()})
	}
	out := buffer{L: L}
	for {
		before, after, found := strings.Cut(format, "%")
		if out.add(before); !found {
			return push(L, out.value())
		}
		if after == "" || dateField(t, after[0]) == "" {
			L.ArgError(1, fmt.Sprintf("invalid conversion '%%%.1s'", after))
		}
		out.add(dateField(t, after[0]))
		format = after[1:]
	}
}

// osTime needs a whole date; the library takes -1 for a missing part.
func osTime(L *lua.LState) int {
	if L.Get(1) == lua.LNil {
		return push(L, lua.LNumber(time.Now().Unix()))
	}
	field := func(name string, absent ...int) int {
		n, ok := ToNumber(L.GetField(L.CheckTable(1), name))
		if ok {
			return int(n)
		} else if absent == nil {
			L.RaiseError("field '%s' missing in date table", name)
		}
		return absent[0]
	}
	day, month, year := field("day"), time.Month(field("month")), field("year")
	return push(L, lua.LNumber(time.Date(year, month, day, field("hour", 12), field("min", 0), field("sec", 0), 0, time.Local).Unix()))
}

func osDifftime(L *lua.LState) int { return push(L, lua.LNumber(checkInt(L, 1)-optInt(L, 2, 0))) }
