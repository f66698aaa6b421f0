package compat

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"vtlua/host/formats/dotnet"
)

// Member is one that code needs which is no DLL, and so calls it by name.
type Member struct {
	Assembly, Class string
	Name            string   // "" for the class itself, and .ctor for a constructor
	Type            string   // of a field or property, or a method's result
	Parameters      []string // nil unless it is a method; each a type, perhaps followed by a name
	Static, Generic bool
	Note            string // what follows a # on its line
}

// anyType stands for a type that the code only passes on.
const anyType = "?"

var declaration = regexp.MustCompile(`^(static )?(.+?) ([\w.]+)(<T>)?(\((.*)\))?$`)

// ParseMembers reads a C# declaration from each line, under a line with the [assembly]:
// `class Door`, `new Hearth(int)`, `static Hearth Hearth.instance` or `void Hearth.Fuel(int)`.
func ParseMembers(text string) (members []Member, _ error) {
	assembly := ""
	for line := range strings.Lines(text) {
		line, note, _ := strings.Cut(line, "#")
		line = strings.TrimSpace(line)
		part := declaration.FindStringSubmatch(line)
		switch {
		case line == "":
			continue
		case line[0] == '[':
			assembly = strings.Trim(line, "[]")
			continue
		case part == nil || part[2] != "class" && part[2] != "new" && !strings.Contains(part[3], "."):
			return nil, fmt.Errorf("%q is no declaration", line)
		}
		m := Member{Assembly: assembly, Class: part[3], Static: part[1] != "", Generic: part[4] != "", Note: strings.TrimSpace(note)}
		if part[5] != "" {
			m.Parameters = slices.DeleteFunc(strings.Split(part[6], ", "), func(p string) bool { return p == "" })
		}
		if dot := strings.LastIndex(m.Class, "."); part[2] == "new" {
			m.Name, m.Type = ".ctor", "void"
		} else if part[2] != "class" {
			m.Class, m.Name, m.Type = m.Class[:dot], m.Class[dot+1:], part[2]
		}
		members = append(members, m)
	}
	return members, nil
}

// ClassWord is the class's name without its namespace and outer classes.
func (m Member) ClassWord() string { return dotnet.LastName(m.Class) }

// Word is the name by which code uses the member.
func (m Member) Word() string {
	if m.Name == "" || m.Name == ".ctor" {
		return m.ClassWord()
	}
	return m.Name
}

func (m Member) String() string {
	text := m.Class
	if m.Name == ".ctor" {
		text = "new " + text
	} else if m.Name != "" {
		text += "." + m.Name
	}
	if m.Parameters != nil {
		text += "(" + strings.Join(m.Parameters, ", ") + ")"
	}
	return text
}

// Mismatch is a member that the assemblies no longer have in that form.
type Mismatch struct {
	Member
	Problem string
}

// CheckMembers holds members against installs or folders. A method may have gained optional parameters. It lists
// as unchecked the members of an assembly that is not among them, or cannot be read.
func CheckMembers(ctx context.Context, against []string, members []Member) (mismatches []Mismatch, unchecked []Member) {
	l := newLibrary((&reader{ctx: ctx}).assemblies(against, nil), nil)
	for _, m := range members {
		d := l.assembly(m.Assembly)
		if d == nil {
			unchecked = append(unchecked, m)
			continue
		}
		// Damage would pass for a missing member.
		if problem := l.memberProblem(d.Assembly, m); d.Err() != nil {
			unchecked = append(unchecked, m)
		} else if problem != "" {
			mismatches = append(mismatches, Mismatch{m, problem})
		}
	}
	return mismatches, unchecked
}

func (l *library) memberProblem(a *dotnet.Assembly, m Member) string {
	var class *dotnet.Type
	// A dot may end a namespace or an outer class.
	for name := m.Class; ; {
		dot := strings.LastIndex(name, ".")
		if class = a.Type(name); class != nil || dot < 0 {
			break
		}
		name = name[:dot] + "/" + name[dot+1:]
	}
	if class == nil {
		return m.String() + " is gone"
	} else if m.Name == "" {
		return ""
	}
	var instead []string
	for _, owner := range l.lineage(class).classes {
		if fits, namesakes := declares(owner.Type, m); fits {
			return ""
		} else if instead = append(instead, namesakes...); m.Name == ".ctor" {
			break
		}
	}
	if instead == nil {
		return m.String() + " is gone"
	}
	return m.String() + " has changed to " + strings.Join(slices.Compact(instead), " or ")
}

// declares also gives what the class has of that name.
func declares(class *dotnet.Type, m Member) (fits bool, namesakes []string) {
	for _, method := range class.MethodsNamed(m.Name) {
		fits = fits || m.Parameters != nil && method.Static() == m.Static && (method.TypeParameters() != nil) == m.Generic &&
			takes(method, m.Parameters) && gives(method.Signature().Returns, m.Type)
		text := typeText(method.Signature().Returns) + " " + methodText(method, 0)
		if method.Static() {
			text = "static " + text
		}
		namesakes = append(namesakes, strings.Replace(text, "void new ", "new ", 1))
	}
	for _, f := range class.FieldsNamed(m.Name) {
		fits, namesakes = fits || m.Parameters == nil && f.Static() == m.Static && gives(f.Type(), m.Type), append(namesakes, fieldText(f))
	}
	for _, p := range class.Properties() {
		if p.Name == m.Name && p.Getter != nil {
			fits, namesakes = fits || m.Parameters == nil && p.Getter.Static() == m.Static && gives(p.Type, m.Type), append(namesakes, propertyText(class, p))
		}
	}
	return fits, namesakes
}

func takes(method *dotnet.Method, passed []string) bool {
	parameters := method.Parameters()
	for i, p := range parameters {
		if i >= len(passed) && !p.Optional {
			return false
		} else if i < len(passed) && !slices.Contains([]string{anyType, typeText(p.Type), typeText(p.Type) + " " + p.Name}, passed[i]) {
			return false
		}
	}
	return len(parameters) >= len(passed)
}

var (
	numberType = regexp.MustCompile(`^(s?byte|u?short|u?int|float|double)$`)
	listType   = regexp.MustCompile(`^(?:(?:I?List|IReadOnlyList|ICollection|HashSet)<(.+)>|(.+)\[])$`)
)

// gives tells apart only the types that a script can: not one number from another, or a list from an array.
func gives(have *dotnet.TypeRef, wanted string) bool {
	kind := func(text string) string {
		return listType.ReplaceAllString(numberType.ReplaceAllString(text, "number"), "$1$2[]")
	}
	return wanted == anyType || wanted == "void" || kind(typeText(have)) == kind(wanted)
}
