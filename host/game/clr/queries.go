package clr

import (
	"context"
	"slices"
	"strings"
)

// Queries are the methods that are known to change nothing, by the type that has
// them. They count for its subclasses too. "new" is a constructor.
var Queries = map[string]string{
	"System.Object":                          "ToString Equals GetHashCode GetType",
	"System.Collections.ICollection":         "Contains ContainsKey ContainsValue IndexOf TryGetValue ToArray Peek",
	"System.Collections.Generic.ICollection": "Contains",
	"System.Math":                            "Abs Ceiling Floor Max Min Round Sqrt",

	"UnityEngine.Object":     "GetInstanceID FindObjectOfType FindObjectsOfType FindObjectsByType",
	"UnityEngine.Component":  unityLookups,
	"UnityEngine.GameObject": unityLookups + " Find",
	"UnityEngine.Transform":  "Find GetChild",
	"UnityEngine.Vector2":    "new Distance",
	"UnityEngine.Vector3":    "new Distance Dot Cross Angle Lerp",
	"UnityEngine.Quaternion": "new Euler LookRotation Angle",
	"UnityEngine.Color":      "new",
	"UnityEngine.Mathf":      "Abs Approximately Clamp Max Min",

	"BepInEx.Configuration.ConfigEntryBase": "GetSerializedValue",

	"Vector2i":               "new",
	"ZDOID":                  "new IsNone",
	"StringExtensionMethods": "GetStableHashCode",
	"ZDO": "GetBool GetByteArray GetFloat GetInt GetLong GetQuaternion GetString GetVec3 GetZDOID " +
		"GetOwner GetPosition GetPrefab GetRotation GetSector HasOwner IsOwner IsValid",
	"ZDOMan":     "GetZDO GetSessionID NrOfObjects",
	"ZNetView":   "GetZDO HasOwner IsOwner IsValid",
	"ZNetScene":  "FindInstance GetPrefab GetPrefabNames HaveInstance IsAreaReady NrOfInstances",
	"ZNet":       "GetNrOfPlayers GetPeers GetPlayerList GetTimeSeconds GetUID GetWorldName GetWorldUID IsDedicated IsServer",
	"ZoneSystem": "GetGlobalKey GetGlobalKeys GetGroundHeight GetSolidHeight GetZone IsZoneLoaded",
	"EnvMan":     "GetCurrentBiome GetCurrentEnvironment GetDay GetDayFraction IsDay IsNight",
	"ObjectDB":   "GetItemPrefab GetRecipe GetStatusEffect",
	"Version":    "GetVersionString",

	"WorldGenerator": "GetBiome GetHeight",
	"Character": "GetAllCharacters GetBaseAI GetFaction GetHealth GetHealthPercentage GetHoverName GetLevel GetMaxEitr GetMaxHealth GetMaxStamina " +
		"GetSEMan GetSkillFactor GetSkillLevel GetSkills GetZDOID InAttack InGhostMode InGodMode InWater IsBoss IsDead IsEncumbered IsOnGround IsOwner IsPlayer IsSwimming IsTamed IsTeleporting",
	"Humanoid": "GetCurrentWeapon GetInventory IsItemEquiped",
	"Player": "GetAllPlayers GetComfortLevel GetCurrentBiome GetCurrentCraftingStation GetEitr GetFoods GetMaxCarryWeight GetPlayerID GetPlayerName " +
		"GetStamina HaveRequirements IsRecipeKnown",
	"Inventory": "CanAddItem ContainsItem CountItems GetAllItems GetEmptySlots GetEquippedItems GetHeight GetItem GetItemAt GetTotalWeight GetWidth " +
		"HaveEmptySlot HaveItem NrOfItems NrOfItemsIncludingStacks",
	"ItemDrop.ItemData": "GetArmor GetDamage GetMaxDurability GetWeight IsEquipable IsWeapon",
	"Container":         "GetInventory IsInUse IsOwner",
	"Skills":            "IsSkillValid",
	"SEMan":             "GetStatusEffect GetStatusEffects HaveStatusEffect",
	"StatusEffect":      "GetRemaningTime NameHash",
	"HitData":           "GetAttacker GetTotalDamage",
	"WearNTear":         "GetHealthPercentage",
}

const unityLookups = "GetComponent GetComponentInChildren GetComponentInParent TryGetComponent CompareTag " +
	"GetComponents GetComponentsInChildren GetComponentsInParent"

type readingKey struct{}

// Reading makes every request under ctx a read. It is for vtlua's own code, where that changes only what it has constructed.
func Reading(ctx context.Context) context.Context { return context.WithValue(ctx, readingKey{}, true) }

// isQuery reports whether a method only reads. owners are the full names of its
// type and of that type's bases; a project may leave out the namespace.
func (c *Client) isQuery(owners []string, method string) bool {
	if strings.HasPrefix(method, "get_") {
		return true
	}
	return slices.ContainsFunc(owners, func(owner string) bool {
		// A constructor's type is as the script wrote it, perhaps without UnityEngine.
		known := Queries[owner] + " " + Queries["UnityEngine."+owner]
		return slices.Contains(strings.Fields(known), method) || c.declared(owner+"."+method)
	})
}

// declared reports whether the project's read_only names a member, as Type.Member or with more of its path.
func (c *Client) declared(path string) bool {
	return slices.ContainsFunc(c.actor.DeclaredReadOnly(), func(name string) bool {
		return strings.Contains(name, ".") && strings.HasSuffix("."+strings.ToLower(path), "."+name)
	})
}
