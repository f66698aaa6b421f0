package vm

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

const spaces = " \t\n\v\f\r"

// formatNumber is C's "%.14g".
func formatNumber(n float64) string {
	switch {
	case math.IsNaN(n):
		return "nan"
	case math.IsInf(n, 1):
		return "inf"
	case math.IsInf(n, -1):
		return "-inf"
	case n != 0 && math.Abs(n) < 1e14 && n == math.Trunc(n):
		return strconv.FormatInt(int64(n), 10)
	}
	return strconv.FormatFloat(n, 'g', 14, 64)
}

// ToNumber converts a number, or a string that spells one, as Lua does.
func ToNumber(value lua.LValue) (float64, bool) {
	n, ok := lua.ToNumber(value)
	return float64(n), ok
}

func checkNumber(L *lua.LState, i int) float64 {
	n, ok := ToNumber(L.Get(i))
	if !ok {
		L.TypeError(i, lua.LTNumber)
	}
	return n
}

// checkInt clamps, so that sums of positions cannot overflow.
func checkInt(L *lua.LState, i int) int {
	n := checkNumber(L, i)
	if math.IsNaN(n) {
		return 0
	}
	return int(max(min(n, 1<<53), -(1 << 53)))
}

func optInt(L *lua.LState, i, absent int) int {
	if L.Get(i) == lua.LNil {
		return absent
	}
	return checkInt(L, i)
}

func baseTonumber(L *lua.LState) int {
	base := optInt(L, 2, 10)
	if base < 2 || base > 36 {
		L.ArgError(2, "base out of range")
	}
	n, ok := ToNumber(L.CheckAny(1))
	if base != 10 {
		text := strings.ToLower(strings.Trim(checkString(L, 1), spaces))
		text, negative := strings.CutPrefix(text, "-")
		if base == 16 {
			text = strings.TrimPrefix(text, "0x")
		}
		whole, err := strconv.ParseUint(text, base, 64)
		if n, ok = float64(whole), err == nil; negative {
			n = -n
		}
	}
	if !ok {
		return push(L, lua.LNil)
	}
	return push(L, lua.LNumber(n))
}

func (v *VM) openMath() {
	lua.OpenMath(v.L)
	functions := v.L.GetGlobal("math").(*lua.LTable)
	random := rand.New(rand.NewPCG(rand.Uint64(), 0))
	v.library("math", map[string]lua.LGFunction{
		"randomseed": func(L *lua.LState) int {
			random = rand.New(rand.NewPCG(uint64(checkInt(L, 1)), 0))
			return 0
		},
		"log": func(L *lua.LState) int {
			n := math.Log(checkNumber(L, 1))
			if L.Get(2) != lua.LNil { // as in Lua 5.2; ignoring the base would be silently wrong
				n /= math.Log(checkNumber(L, 2))
			}
			return push(L, lua.LNumber(n))
		},
		"modf": func(L *lua.LState) int {
			n := checkNumber(L, 1)
			whole, fraction := math.Modf(n)
			if math.IsInf(n, 0) { // Go's fraction is NaN
				fraction = math.Copysign(0, n)
			}
			return push(L, lua.LNumber(whole), lua.LNumber(fraction))
		},
		"random": func(L *lua.LState) int {
			if L.GetTop() == 0 {
				return push(L, lua.LNumber(random.Float64()))
			}
			low, high := 1, checkInt(L, 1)
			if L.GetTop() > 1 {
				low, high = high, checkInt(L, 2)
			}
			if low > high {
				L.ArgError(L.GetTop(), "interval is empty")
			}
			return push(L, lua.LNumber(low+random.IntN(high-low+1)))
		},
	})
	functions.RawSetString("huge", lua.LNumber(math.Inf(1)))
	functions.RawSetString("mod", functions.RawGetString("fmod"))
}
