package game

import (
	"slices"
	"strings"

	"vtlua/host/formats/dotnet"
)

// smallMethods are those of the simulated methods that Mono may inline in Valheim 0.221.10.
// One with * has a larger overload too.
var smallMethods = map[string]string{
	"Character":       "GetAllCharacters GetLevel GetSEMan IsPlayer IsSwimming IsTamed* SetMoveDir",
	"Container":       "GetInventory UseItem",
	"CraftingStation": "GetLevel UseItem",
	"Game":            "GetPlayerProfile",
	"Humanoid":        "GetInventory",
	"Inventory":       "GetAllItems* GetTotalWeight",
	"ObjectDB":        "GetItemPrefab",
	"Player": "GetAllPlayers GetCurrentCraftingStation GetEitr GetMaxEitr GetMaxStamina GetSkills GetStamina " +
		"InGhostMode InGodMode IsAttached IsTeleporting NoCostCheat",
	"Recipe":     "GetRequiredStationLevel",
	"SEMan":      "GetStatusEffects HaveStatusEffect",
	"ZDO":        "GetByteArray GetFloat GetInt GetLong GetPosition GetPrefab GetString GetVec3 IsOwner Set*",
	"ZDOMan":     "GetSessionID",
	"ZNet":       "GetTimeSeconds GetWorldUID IsDedicated IsServer SetNetTime",
	"ZNetScene":  "GetPrefab*",
	"ZNetView":   "GetZDO",
	"ZoneSystem": "GetGlobalKeys IsZoneLoaded*",
}

// Inlined reports whether the real bridge would refuse a spy on a method that the class declares. A mod's own is
// judged by its DLL. A spy on one overload is refused only if it would be on any.
func (g *game) Inlined(class, method string, oneOverload bool) bool {
	if small := strings.Fields(smallMethods[class]); slices.Contains(small, method) || !oneOverload && slices.Contains(small, method+"*") {
		return true
	}
	for _, p := range g.plugins {
		i := slices.IndexFunc(p.Assembly.Types, func(name string) bool {
			return strings.HasSuffix("."+strings.ReplaceAll(name, "/", "."), "."+class)
		})
		if i < 0 {
			continue
		}
		if dll, err := dotnet.Read(p.Path); err == nil && dll.Type(p.Assembly.Types[i]) != nil {
			small, all := countSmall(dll.Type(p.Assembly.Types[i]), method)
			return small > 0 && (!oneOverload || small == all)
		}
	}
	return false
}

func countSmall(class *dotnet.Type, method string) (small, all int) {
	for _, overload := range class.MethodsNamed(method) {
		if all++; overload.MayBeInlined() {
			small++
		}
	}
	return small, all
}
