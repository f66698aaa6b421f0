package game

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"vtlua/host/sim/bridge"
	"vtlua/host/sim/store"
)

type (
	hitData     struct{ damage map[string]float64 }
	damageTypes struct{ *hitData }
	seMan       string // the id of its creature
	skills      struct{ *player }
	skill       string
	otherPlayer string // the session id of its game
	gameManager struct{ *world }
)

// statusEffect is a creature's, or without an id ObjectDB's.
type statusEffect struct{ id, name string }

func (e statusEffect) ClassName() string {
	return either(e.name == "Burning" || e.name == "Poison", "SE_"+e.name, "StatusEffect")
}

const (
	damageNames = "damage blunt slash pierce chop pickaxe fire frost lightning poison spirit"
	skillNames  = "None Swords Knives Clubs Polearms Spears Blocking Axes Bows ElementalMagic BloodMagic Unarmed Pickaxes WoodCutting Crossbows " +
		"Jump Sneak Run Swim Fishing Cooking Farming Crafting Dodge Ride All"
)

func (g *game) me() part {
	if g.player == nil {
		return part{}
	}
	return g.partOf("Player", g.player.id)
}

func (g *game) damage(target part, hit *hitData) {
	defer g.report(target.class, "Damage", target, "hit", hit)(nil, nil)
	if !g.isPlayer(target.id) {
		g.callOwner(target.id, "RPC_Damage", hit.damage)
	} else if !g.player.flying {
		g.hurt(g.instance(target.id), hit.damage)
	}
}

func (g *game) addCharacterClasses() {
	g.addHitClasses()
	g.addEffectClasses()
	of := func(p part) *store.Object {
		if o := g.instance(p.id); o != nil {
			return o
		}
		return &store.Object{Prefab: p.prefab}
	}
	character := g.class("Character", component)
	character.StaticMethod("GetAllCharacters", func() []part { return g.inSceneAs(character) }).
		Field("m_nview", viewOf, nil).
		Method("GetZDOID", func(p part) zdoID { return zdoID(p.id) }).
		Method("GetSEMan", func(p part) seMan { return seMan(p.id) }).
		Method("IsPlayer", func(p part) bool { return p.class == "Player" }).
		Method("IsTamed", func(part) bool { return false }).
		Method("GetLevel", func(p part) int { return levelOf(of(p)) }).
		Method("GetHealth", func(p part) float32 { return float32(g.health(of(p))) }).
		Method("GetMaxHealth", func(p part) float32 { return float32(g.maxHealth(of(p))) }).
		Method("SetLevel", func(p part, level int) { g.setValue(p.id, "level", "int", level) }, "level").
		Method("SetMoveDir", func(part, any) {}, "dir").
		Method("Damage", g.damage, "hit").Spiable("Damage")
	g.class("Humanoid", "Character").Method("DoInteractAnimation", func(part, any) {}, "obj").Spiable("DoInteractAnimation")
	g.class("BaseAI", component).
		Field("enabled", func(p part) bool { return !g.localOf(p.id).frozen }, func(p part, on bool) { g.localOf(p.id).frozen = !on; g.hunt() })
	g.class("WearNTear", component).
		Field("m_health", func(part) float32 { return pieceHealth }, nil).
		Method("Damage", g.damage, "hit").Spiable("Damage")
}

func (g *game) addHitClasses() {
	types := bridge.Define[damageTypes](g.classes, "HitData.DamageTypes", nil)
	types.Struct = true
	for name := range strings.FieldsSeq(damageNames) {
		types.Field("m_"+name, func(d damageTypes) float32 { return float32(d.damage[name]) }, func(d damageTypes, amount float64) { d.damage[name] = amount })
	}
	hit := bridge.Define[*hitData](g.classes, "HitData", nil).
		StaticMethod("new", func() *hitData { return &hitData{map[string]float64{}} }).
		Field("m_damage", func(h *hitData) damageTypes { return damageTypes{h} }, func(h *hitData, amounts map[string]any) {
			for field, amount := range amounts {
				h.damage[strings.TrimPrefix(field, "m_")], _ = amount.(float64)
			}
		})
	for _, name := range []string{"m_point", "m_attacker", "m_hitType", "m_toolTier", "m_staggerMultiplier"} {
		hit.Field(name, func(*hitData) (any, error) { return nil, fmt.Errorf("reading HitData.%s is not simulated", name) }, func(*hitData, any) {})
	}
}

func (g *game) effectByHash(hash int) string {
	return g.entry(StatusEffect, func(c Content) bool { return hashOf(c.Name) == hash }).Name
}

func (g *game) addEffectClasses() {
	g.classes.Declare("StatusEffect").
		Field("name", func(e statusEffect) string { return e.name }, nil).
		Field("m_ttl", func(e statusEffect) float32 { return float32(g.entry(StatusEffect, named(e.name)).Duration) }, nil).
		Field("m_time", func(e statusEffect) float32 {
			if !g.isPlayer(e.id) || g.player.effects[e.name].IsZero() {
				return 0
			}
			return float32(time.Since(g.player.effects[e.name]).Seconds())
		}, nil)
	g.class("SE_Burning", "StatusEffect").
		Field("m_fireDamageLeft", func(e statusEffect) float32 { return float32(g.localOf(e.id).burning) }, nil).
		Field("m_spiritDamageLeft", func(statusEffect) float32 { return 0 }, nil)
	g.class("SE_Poison", "StatusEffect").Field("m_damageLeft", func(e statusEffect) float32 { return float32(g.localOf(e.id).poison) }, nil)

	has := func(s seMan, hash int) bool { return slices.Contains(g.effectNames(string(s)), g.effectByHash(hash)) }
	bridge.Define[seMan](g.classes, "SEMan", nil).
		Method("HaveStatusEffect", has, "nameHash").
		Method("GetStatusEffects", func(s seMan) (effects []statusEffect) {
			for _, name := range g.effectNames(string(s)) {
				effects = append(effects, statusEffect{string(s), name})
			}
			return effects
		}).
		Method("AddStatusEffect", func(s seMan, hash int, _ bool) any {
			name, had := g.effectByHash(hash), has(s, hash)
			if !g.isPlayer(string(s)) || name == "" {
				return nil
			}
			g.addEffect(name)
			return orNull(!had, statusEffect{string(s), name})
		}, "nameHash", "resetTime?")
}

func (g *game) addPlayerClasses() {
	// Of another game's player only the id is known.
	other := g.classes.Unlisted("Player").Method("GetZDOID", func(p otherPlayer) zdoID { return zdoID(p + ":1") })
	me := g.class("Player", "Humanoid").
		StaticField("m_localPlayer", g.me, nil).
		StaticMethod("GetAllPlayers", func() (all []any) {
			for _, id := range g.roster {
				if id != fmt.Sprint(g.id) {
					all = append(all, bridge.Object{Class: other, Self: otherPlayer(id)})
				}
			}
			return either(g.player == nil, all, append(all, g.me()))
		}).
		Field("m_eye", func(p part) part { return part{transform, p.id, p.prefab, "eye"} }, nil).
		Field("m_body", func(p part) part { return p.as("UnityEngine.Rigidbody") }, nil).
		Field("m_maxAirAltitude", func(part) float32 { return float32(g.player.position.Y) }, func(part, float64) {}).
		Field("m_maxInteractDistance", func(part) float32 { return 3.5 }, nil).
		Field("m_maxCarryWeight", func(part) float32 { return g.player.maxCarryWeight }, func(_ part, most float32) { g.player.maxCarryWeight = most }).
		Method("GetMaxCarryWeight", func(part) float32 { return g.player.maxCarryWeight }).
		Method("GetPlayerName", func(part) string { return g.selected.Name }).
		Method("GetSkills", func(part) skills { return skills{g.player} }).
		Method("GetSkillLevel", func(_ part, kind any) float32 { return float32(math.Floor(g.selected.Skills[fmt.Sprint(kind)])) }, "skillType").
		Method("Message", func(_ part, _, text string) { g.tell(text) }, "type", "msg").Spiable("Message")
	for name, is := range map[string]func(*player) bool{
		"InGodMode":     func(p *player) bool { return p.god },
		"InGhostMode":   func(p *player) bool { return p.ghost },
		"InCutscene":    func(p *player) bool { return p.intro },
		"IsAttached":    func(p *player) bool { return p.seated },
		"IsDead":        func(p *player) bool { return p.dead },
		"IsDebugFlying": func(p *player) bool { return p.flying },
		"IsTeleporting": func(p *player) bool { return p.teleporting },
		"NoCostCheat":   func(p *player) bool { return p.noCost },
		"IsOnGround":    func(*player) bool { return g.grounded() },
		"IsSwimming":    func(*player) bool { return g.swimming() },
	} {
		me.Method(name, func(part) bool { return is(g.player) })
	}
	for _, name := range []string{"InAttack", "InDodge"} {
		me.Method(name, func(part) bool { return false })
	}
	for name, value := range map[string]float32{"GetStamina": 50, "GetMaxStamina": 50, "GetEitr": 0, "GetMaxEitr": 0} {
		me.Method(name, func(part) float32 { return value })
	}

	singleton(g, "Game", func(w *world) gameManager { return gameManager{w} }).
		Method("RequestRespawn", func(_ gameManager, delay float64, _ bool) { g.whileSame(delay, g.respawn) }, "delay", "afterDeath?")

	kinds := g.classes.Declare("Skills.SkillType")
	for name := range strings.FieldsSeq(skillNames) {
		kinds.StaticField(name, func() string { return name }, nil)
	}
	bridge.Define[skills](g.classes, "Skills", nil).
		StaticMethod("IsSkillValid", func(kind int) bool {
			return slices.ContainsFunc(g.skills, func(identifier string) bool { return max(hashOf(identifier), -hashOf(identifier)) == kind })
		}, "type").
		Method("GetSkill", func(_ skills, kind any) skill { return skill(fmt.Sprint(kind)) }, "skillType")
	bridge.Define[skill](g.classes, "Skills.Skill", nil).
		Field("m_accumulator", func(skill) float32 { return 0 }, func(skill, float64) {}).
		Field("m_level", func(s skill) float32 { return float32(g.selected.Skills[string(s)]) }, func(s skill, level float64) { g.selected.Skills[string(s)] = level })
}
