package bepinex

import "vtlua/host/formats/dotnet"

// Limits far above what a compiler writes, which keep a looping or inflated file cheap.
const (
	maxDepth      = 200    // of base classes
	maxAttributes = 10_000 // of BepInEx's, in one DLL
)

// typeName names a class; assembly is empty for one in the same DLL.
type typeName struct{ assembly, name string }

// class is a type definition with BepInEx's attributes on it.
type class struct {
	name             string // Namespace.Outer/Inner
	base             typeName
	abstract, nested bool

	plugin            []*string // GUID, name, version; nil without [BepInPlugin]
	dependencies      []Dependency
	incompatibilities []string
	processes         []string
	badMinimum        *string
}

func (a *Assembly) readClasses(dll *dotnet.Assembly) error {
	types, marked := dll.Types(), map[*dotnet.Type]bool{}
	for _, t := range dll.TypesWith("BepInEx") {
		marked[t] = true
	}
	a.classes, a.Types = make(map[string]*class, len(types)), make([]string, len(types))
	classes, count := make([]class, len(types)), 0
	for i, t := range types {
		c := &classes[i]
		c.name, c.abstract, c.nested = t.Name, t.Abstract(), t.Outer != nil
		if base := t.Base(); base != nil {
			c.base = typeName{base.Assembly, base.Name}
		}
		if c.name == "Version" && a.classes[c.name] == nil {
			a.NetworkVersion, a.WorldVersion = uint32(constant(t, "c_networkVersion")), int(constant(t, "c_WorldVersion"))
		}
		a.classes[c.name], a.Types[i] = c, c.name
		if !marked[t] {
			continue
		}
		for _, attribute := range t.Attributes() {
			read := attributes[attribute.Type.Name]
			if read == nil {
				continue
			}
			if count++; count > maxAttributes {
				return dotnet.Damaged("it has more than %d of BepInEx's attributes", maxAttributes)
			}
			parameters, values := attribute.Arguments()
			read(c, arguments{parameters, values})
		}
		if c.plugin != nil {
			a.declarers = append(a.declarers, c)
		}
	}
	return nil
}

// constant is the value of a whole-number constant, or 0.
func constant(t *dotnet.Type, name string) int64 {
	for _, f := range t.Fields() {
		if f.Name == name {
			value, _ := f.Constant().(int64)
			return value
		}
	}
	return 0
}

// arguments are an attribute's, with the types of its constructor's parameters.
type arguments struct {
	types  []*dotnet.TypeRef
	values []any
}

// text is the string at i, or nil.
func (a arguments) text(i int) *string {
	if i < len(a.values) {
		if s, ok := a.values[i].(string); ok {
			return &s
		}
	}
	return nil
}

// attributes reads the arguments of each of BepInEx's attributes into a class.
var attributes = map[string]func(c *class, args arguments){
	"BepInEx.BepInPlugin": func(c *class, args arguments) {
		c.plugin = []*string{args.text(0), args.text(1), args.text(2)}
	},
	"BepInEx.BepInDependency": func(c *class, args arguments) {
		d := Dependency{GUID: orEmpty(args.text(0)), Hard: true}
		switch {
		case len(args.values) < 2:
		case args.types[1].Name == "System.String":
			minimum := orEmpty(args.text(1))
			if d.Minimum = ParseVersion(minimum); d.Minimum == nil {
				c.badMinimum = &minimum
			}
		default:
			flags, _ := args.values[1].(int64)
			d.Hard = flags&1 == 1
		}
		c.dependencies = append(c.dependencies, d)
	},
	"BepInEx.BepInIncompatibility": func(c *class, args arguments) {
		c.incompatibilities = append(c.incompatibilities, orEmpty(args.text(0)))
	},
	"BepInEx.BepInProcess": func(c *class, args arguments) {
		c.processes = append(c.processes, orEmpty(args.text(0)))
	},
}

func orEmpty(s *string) string {
	if s == nil {
		return ""
	}
	return *s
}
