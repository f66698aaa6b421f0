package game

import (
	"fmt"
	"strconv"
	"strings"

	"vtlua/host/sim/bridge"
	"vtlua/host/sim/store"
	"vtlua/host/sim/terrain"
)

type (
	zdo    string // an object's id
	zdoID  string
	zdoMan struct{ *world }
)

func (g *game) addDataClasses() {
	bridge.Define[zdoID](g.classes, "ZDOID", nil).
		StaticMethod("new", func(user int64, id int64) zdoID { return zdoID(fmt.Sprint(user, ":", id)) }, "userID", "id").
		Field("UserID", func(id zdoID) string { user, _, _ := strings.Cut(string(id), ":"); return user }, nil).
		Field("ID", func(id zdoID) int { n, _ := strconv.Atoi(string(id[strings.Index(string(id), ":")+1:])); return n }, nil).
		Method("ToString", func(id zdoID) string { return string(id) }).Struct = true

	singleton(g, "ZDOMan", func(w *world) zdoMan { return zdoMan{w} }).
		StaticMethod("GetSessionID", func() int64 { return g.id }).
		Method("GetZDO", func(_ zdoMan, id zdoID) any {
			return orNull(g.saved(string(id)) != nil && !g.underWay(string(id)), zdo(id))
		}, "id").
		Method("DestroyZDO", func(_ zdoMan, z zdo) { g.destroyOwned(string(z)) }, "zdo")

	// A destroyed object's ZDO is an empty one.
	of := func(z zdo) *store.Object {
		if o := g.saved(string(z)); o != nil {
			return o
		}
		return &store.Object{}
	}
	set := func(z zdo, key, kind string, value any) { g.setValue(string(z), key, kind, value) }
	bridge.Define[zdo](g.classes, "ZDO", nil).
		Field("m_uid", func(z zdo) zdoID { return zdoID(z) }, nil).
		Field("DataRevision", func(z zdo) int {
			return of(z).Revision + either(usedAs[of(z).Prefab] == "Fireplace", int(g.uptime()/2), 0) // a fire notes the time as it burns
		}, nil).
		Method("GetPrefab", func(z zdo) int { return hashOf(of(z).Prefab) }).
		Method("GetPosition", func(z zdo) terrain.Vec { return of(z).Position }).
		Method("GetOwner", func(z zdo) int64 { return of(z).Owner }).
		Method("IsOwner", func(z zdo) bool { return of(z).Owner == g.id }).
		Method("SetOwner", func(z zdo, owner int64) { g.setOwner(string(z), owner) }, "uid").
		Method("GetInt", func(z zdo, key string, n int) int { return int(numberOf(of(z), key, "int", float64(n))) }, "name", "defaultValue").
		Method("GetFloat", func(z zdo, key string, n float64) float32 { return float32(numberOf(of(z), key, "float", n)) }, "name", "defaultValue").
		Method("GetLong", func(z zdo, key string, n int64) int64 {
			if text, found := valueOf(of(z), key, "long"); found {
				n, _ = strconv.ParseInt(text, 10, 64)
			}
			return n
		}, "name", "defaultValue").
		Method("GetString", func(z zdo, key string, otherwise any) any {
			text, found := valueOf(of(z), key, "string")
			return either[any](found, text, otherwise)
		}, "name", "defaultValue").
		Method("GetVec3", func(z zdo, key string, v terrain.Vec) (terrain.Vec, error) {
			if text, found := valueOf(of(z), key, "Vector3"); found {
				_, err := fmt.Sscanf(text, "{%g %g %g}", &v.X, &v.Y, &v.Z)
				return v, err
			}
			return v, nil
		}, "name", "defaultValue").
		Method("GetByteArray", func(z zdo, key string, otherwise any) any {
			if key == "items" && of(z).Items != nil {
				return encodeItems(of(z).Items)
			}
			text, found := valueOf(of(z), key, "byte[]")
			return either[any](found, []byte(text), otherwise)
		}, "name", "defaultValue").
		Method("Set", func(z zdo, key string, value int) { set(z, key, "int", value) }, "name", "value").
		Method("Set", func(z zdo, key string, value float32) { set(z, key, "float", value) }, "name", "value").
		Method("Set", func(z zdo, key, value string) { set(z, key, "string", value) }, "name", "value").
		Method("Set", func(z zdo, key string, value int64) { set(z, key, "long", value) }, "name", "value").
		Method("Set", func(z zdo, key string, value terrain.Vec) { set(z, key, "Vector3", value) }, "name", "value").
		Method("Set", func(z zdo, key string, value []byte) { set(z, key, "byte[]", string(value)) }, "name", "bytes")
}
