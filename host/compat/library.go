package compat

import (
	"cmp"
	"slices"
	"strings"

	"vtlua/host/formats/dotnet"
)

// maxDepth bounds a chain of base classes or of forwarders, which in a damaged DLL may be a loop.
const maxDepth = 200

// library is the assemblies that would be loaded together.
type library struct {
	byName   map[string]*dll // in lower case
	asked    map[string]*dll // as a reference spells the name
	supplied []*dll

	lineages     map[*dotnet.Type]*lineage
	isPublicized map[*dotnet.Assembly]bool
	namesakes    map[string][]*dotnet.Type
	friends      map[*dotnet.Assembly][]string // to whom its internals are visible
}

func newLibrary(supplied, mods []*dll) *library {
	l := &library{byName: map[string]*dll{}, asked: map[string]*dll{}, supplied: supplied, lineages: map[*dotnet.Type]*lineage{},
		isPublicized: map[*dotnet.Assembly]bool{}, friends: map[*dotnet.Assembly][]string{}}
	for _, d := range supplied {
		l.byName[strings.ToLower(d.Name)] = d
	}
	for _, d := range mods {
		name := strings.ToLower(d.Name)
		if isGame(name) && d.guid == "" { // the build's copy, which bin/*.dll names, has all that the mod uses
			continue
		}
		// Of two copies of a plugin, BepInEx loads the newer.
		if other := l.byName[name]; other == nil || !other.isMod && d.guid != "" || other.isMod && slices.Compare(d.Version[:], other.Version[:]) > 0 {
			l.byName[name] = d
		}
	}
	return l
}

func (l *library) assembly(name string) *dll {
	d, known := l.asked[name]
	if !known {
		if d = l.byName[strings.ToLower(name)]; d != nil {
			if d.decode(); !d.load() || isStub(d.Assembly) {
				d = nil
			}
		}
		l.asked[name] = d
	}
	return d
}

func (l *library) game() *dll { return l.assembly(gameAssembly) }

func (l *library) publicized(a *dotnet.Assembly) bool {
	if _, known := l.isPublicized[a]; !known {
		l.isPublicized[a] = isPublicized(a)
	}
	return l.isPublicized[a]
}

// provider says who has a type, as a sentence's subject.
func (l *library) provider(a *dotnet.Assembly) string {
	if d := l.assembly(a.Name); d != nil && !d.isMod && !isLoader(a.Name) {
		return "the game"
	}
	return a.Name
}

// resolved is a type's definition, or why there is none.
type resolved struct {
	*dotnet.Type
	gone   bool   // its assembly is there, without it
	absent string // the assembly that was not supplied
}

// resolve finds a named type as Mono does: in the assembly that the reference names, or where that forwards it.
func (l *library) resolve(t *dotnet.TypeRef) resolved {
	if t.Kind != dotnet.Named || t.Name == "" {
		return resolved{}
	}
	name := t.Assembly
	switch {
	case t.BuiltIn:
		name = "mscorlib"
	case name == "" || name == t.From.Name:
		return resolved{Type: t.From.Type(t.Name)}
	case name == "0Harmony" && t.From.ReferenceVersion(name) == [4]int{2}:
		name = "0Harmony20" // BepInEx rewrites such a mod to use it
	}
	for range maxDepth {
		d := l.assembly(name)
		if d == nil {
			return resolved{absent: name}
		}
		if found := d.Type(t.Name); found != nil {
			return resolved{Type: found}
		}
		outermost, _, _ := strings.Cut(t.Name, "/")
		if name = d.ForwardedTo(outermost); name == "" {
			break
		}
	}
	return resolved{gone: true}
}

// ancestor is a class or an interface, with the type arguments that a class gives it.
type ancestor struct {
	*dotnet.Type
	arguments []*dotnet.TypeRef
}

// lineage is a class and its base classes.
type lineage struct {
	classes []ancestor
	beyond  *dotnet.TypeRef // the first base class that is not at hand, or nil
	absent  string          // the assembly that would have it
}

func (l *library) lineage(t *dotnet.Type) *lineage {
	if known := l.lineages[t]; known != nil {
		return known
	}
	line := &lineage{classes: []ancestor{{Type: t}}}
	for at := line.classes[0]; at.Base() != nil; {
		base := at.Base().With(at.arguments)
		found := l.resolve(base)
		if found.Type == nil || len(line.classes) > maxDepth {
			line.beyond, line.absent = base, found.absent
			break
		}
		at = ancestor{found.Type, base.Arguments}
		line.classes = append(line.classes, at)
	}
	l.lineages[t] = line
	return line
}

// inherited are the methods of System.Object, System.ValueType and System.Enum.
var inherited = []string{"ToString", "Equals", "GetHashCode", "Finalize", "GetType", "MemberwiseClone", "ReferenceEquals",
	"CompareTo", "HasFlag", "GetTypeCode"}

// mayInherit reports whether a member of that name may be in the base classes that are not at hand.
func (line *lineage) mayInherit(name string) bool {
	if line.beyond == nil {
		return false
	}
	return !slices.Contains([]string{"System.Object", "System.ValueType", "System.Enum"}, line.beyond.Name) || slices.Contains(inherited, name)
}

// mayHaveMoved is mayInherit for a member that the class itself once declared.
// Neither the game nor a mod can move one into Unity's or BepInEx's classes.
func (line *lineage) mayHaveMoved(name string) bool {
	if b := line.beyond; b != nil && slices.Contains([]string{"UnityEngine.MonoBehaviour", "UnityEngine.ScriptableObject", "BepInEx.BaseUnityPlugin"}, b.Name) {
		return slices.Contains(inherited, name)
	}
	return line.mayInherit(name)
}

// maxInterfaces bounds those of one class, which generic interfaces could multiply without end.
const maxInterfaces = 1000

// interfaces lists those of the classes, and the interfaces that these extend.
// It is not complete if some are not at hand.
func (l *library) interfaces(classes []ancestor) (all []ancestor, complete bool) {
	complete = true
	seen := map[*dotnet.Type][][]*dotnet.TypeRef{}
	for queue := slices.Clone(classes); len(queue) > 0; queue = queue[1:] {
		for _, listed := range queue[0].Interfaces() {
			listed = listed.With(queue[0].arguments)
			found := l.resolve(listed).Type
			if found == nil || len(all) > maxInterfaces {
				complete = false
			} else if !slices.ContainsFunc(seen[found], func(other []*dotnet.TypeRef) bool { return l.sameTypes(other, listed.Arguments) }) {
				seen[found] = append(seen[found], listed.Arguments)
				all, queue = append(all, ancestor{found, listed.Arguments}), append(queue, ancestor{found, listed.Arguments})
			}
		}
	}
	return all, complete
}

// typesNamed lists the supplied types with that name in any namespace or class.
func (l *library) typesNamed(name string) []*dotnet.Type {
	if l.namesakes == nil {
		l.namesakes = map[string][]*dotnet.Type{}
		for _, d := range l.supplied {
			if isPlatform(d.Name) || !d.load() { // most of the types, and no home for one of the game's
				continue
			}
			for _, t := range d.Types() {
				l.namesakes[dotnet.LastName(t.Name)] = append(l.namesakes[dotnet.LastName(t.Name)], t)
			}
		}
	}
	return l.namesakes[dotnet.LastName(name)]
}

// homeOf is the assembly in which a reference seeks its type.
func homeOf(t *dotnet.TypeRef) string {
	if t.From == nil {
		return "mscorlib"
	}
	return cmp.Or(t.Assembly, t.From.Name)
}
