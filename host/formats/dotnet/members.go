package dotnet

// declared holds those of a type's members that have been asked for.
type declared struct {
	fields     memberList[Field]
	methods    memberList[Method]
	properties []*Property
}

func (t *Type) members() *declared {
	if t.declared == nil {
		t.declared = &declared{}
	}
	return t.declared
}

// member is what fields and methods share.
type member struct {
	Owner *Type
	Name  string

	row, flags int
}

// Access says who may use it.
func (m *member) Access() Access { return Access(m.flags & 7) }

// Static is true of constants too.
func (m *member) Static() bool { return m.flags&0x10 != 0 }

// Field is a field or a constant of a type.
type Field struct {
	member
	typ *TypeRef
}

func (t *Type) fields() *memberList[Field] { return t.members().fields.listed(t, 4) }

func (t *Type) readField(row int) *Field {
	return &Field{member: member{t, t.Assembly.string(field, row, 1), row, t.Assembly.cell(field, row, 0)}}
}

// Fields lists the fields that the type itself declares.
func (t *Type) Fields() []*Field { return t.fields().all(t.readField) }

// FieldsNamed gives those of Fields with that name: in C#, one or none.
func (t *Type) FieldsNamed(name string) []*Field {
	return t.fields().named(name, field, 1, t.readField)
}

// Type is the field's type.
func (f *Field) Type() *TypeRef {
	if a := f.Owner.Assembly; f.typ == nil {
		f.typ = a.fieldSignature(a.blob(field, f.row, 2))
	}
	return f.typ
}

// Literal reports whether it is a constant, which has no place in memory.
func (f *Field) Literal() bool { return f.flags&0x40 != 0 }

// Constant is the value of a constant, in the forms of Attribute.Arguments, or nil.
func (f *Field) Constant() any { return f.Owner.Assembly.constantOf(field, f.row) }

// Method is a method, an accessor, or a constructor, which is named .ctor or .cctor.
type Method struct {
	member
	signature  *Signature
	parameters []Parameter
}

func (t *Type) methods() *memberList[Method] { return t.members().methods.listed(t, 5) }

func (t *Type) readMethod(row int) *Method {
	return &Method{member: member{t, t.Assembly.string(methodDef, row, 3), row, t.Assembly.cell(methodDef, row, 2)}}
}

// Methods lists the methods that the type itself declares.
func (t *Type) Methods() []*Method { return t.methods().all(t.readMethod) }

// MethodsNamed gives the overloads among Methods.
func (t *Type) MethodsNamed(name string) []*Method {
	return t.methods().named(name, methodDef, 3, t.readMethod)
}

// Virtual is true of abstract methods, overrides and what implements an interface.
func (m *Method) Virtual() bool { return m.flags&0x40 != 0 }

// Override reports whether it takes the place of a base class's virtual method.
func (m *Method) Override() bool { return m.Virtual() && m.flags&0x100 == 0 }

// Abstract is true of an interface's methods too, unless they have a body.
func (m *Method) Abstract() bool { return m.flags&0x400 != 0 }

// Signature is what the method takes and returns.
func (m *Method) Signature() *Signature {
	if m.signature == nil {
		m.signature = m.Owner.Assembly.signatureAt(methodDef, m.row, 4)
	}
	return m.signature
}

// TypeParameters names a generic method's own parameters.
func (m *Method) TypeParameters() []string { return m.Owner.Assembly.typeParameters(methodDef, m.row) }

// Attributes are the custom attributes on the method.
func (m *Method) Attributes() []Attribute { return m.Owner.Assembly.attributesOf(methodDef, m.row) }

// Parameter is one of a method's.
type Parameter struct {
	Name          string // "" where an obfuscator took it out
	Type          *TypeRef
	Out, Optional bool

	assembly *Assembly
	row      int
}

// Parameters has an entry for each of the signature's.
func (m *Method) Parameters() []Parameter {
	if m.parameters != nil {
		return m.parameters
	}
	a, types := m.Owner.Assembly, m.Signature().Parameters
	m.parameters = make([]Parameter, len(types))
	for i, t := range types {
		m.parameters[i] = Parameter{Type: t, assembly: a}
	}
	for row := range a.list(methodDef, m.row, 5).all {
		if i := a.cell(param, row, 1) - 1; i >= 0 && i < len(types) {
			p, flags := &m.parameters[i], a.cell(param, row, 0)
			p.Name, p.Out, p.Optional, p.row = a.string(param, row, 2), flags&2 != 0, flags&0x10 != 0, row
		}
	}
	return m.parameters
}

// Default is an optional parameter's value, in the forms of Attribute.Arguments.
func (p Parameter) Default() any { return p.assembly.constantOf(param, p.row) }

// Attributes are the custom attributes on the parameter, where `params` is System.ParamArrayAttribute.
func (p Parameter) Attributes() []Attribute { return p.assembly.attributesOf(param, p.row) }

// Property is a property or an indexer. It may lack either accessor.
type Property struct {
	Name           string
	Type           *TypeRef
	Getter, Setter *Method
}

// Properties lists the properties that the type itself declares.
func (t *Type) Properties() []*Property {
	d, a := t.members(), t.Assembly
	if d.properties != nil {
		return d.properties
	}
	d.properties = []*Property{}
	methods := map[int]*Method{}
	for _, m := range t.Methods() {
		methods[m.row] = m
	}
	for _, list := range a.ownedBy(propertyMap, 0, typeDef, t.row) {
		for row := range a.list(propertyMap, list.row(), 1).all {
			p := &Property{Name: a.string(property, row, 1), Type: a.methodSignature(a.blob(property, row, 2), 0).Returns}
			for _, r := range a.ownedBy(methodSemantics, 2, property, row) {
				const setter, getter = 1, 2
				switch m := methods[a.cell(methodSemantics, r.row(), 1)]; a.cell(methodSemantics, r.row(), 0) {
				case setter:
					p.Setter = m
				case getter:
					p.Getter = m
				}
			}
			d.properties = append(d.properties, p)
		}
	}
	return d.properties
}
