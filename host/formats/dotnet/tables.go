package dotnet

// A column is a table's number (an index into that table) or one of the kinds after them.
type column int

// The metadata's tables, numbered as in ECMA-335 II.22.
const (
	module column = iota
	typeRef
	typeDef
	fieldPtr
	field
	methodPtr
	methodDef
	paramPtr
	param
	interfaceImpl
	memberRef
	constant
	customAttribute
	fieldMarshal
	declSecurity
	classLayout
	fieldLayout
	standAloneSig
	eventMap
	eventPtr
	event
	propertyMap
	propertyPtr
	property
	methodSemantics
	methodImpl
	moduleRef
	typeSpec
	implMap
	fieldRVA
	encLog
	encMap
	assemblyDef
	assemblyProcessor
	assemblyOS
	assemblyRef
	assemblyRefProcessor
	assemblyRefOS
	file
	exportedType
	manifestResource
	nestedClass
	genericParam
	methodSpec
	genericParamConstraint
	unused

	u16
	u32
	str
	guid
	blob

	typeDefOrRef
	hasConstant
	hasCustomAttribute
	hasFieldMarshal
	hasDeclSecurity
	memberRefParent
	hasSemantics
	methodDefOrRef
	memberForwarded
	implementation
	customAttributeType
	resolutionScope
	typeOrMethodDef
)

// coded lists the tables that each coded index can point into (II.24.2.6).
var coded = [...][]column{
	typeDefOrRef: {typeDef, typeRef, typeSpec},
	hasConstant:  {field, param, property},
	hasCustomAttribute: {methodDef, field, typeRef, typeDef, param, interfaceImpl, memberRef, module, declSecurity,
		property, event, standAloneSig, moduleRef, typeSpec, assemblyDef, assemblyRef, file, exportedType,
		manifestResource, genericParam, genericParamConstraint, methodSpec},
	hasFieldMarshal:     {field, param},
	hasDeclSecurity:     {typeDef, methodDef, assemblyDef},
	memberRefParent:     {typeDef, typeRef, moduleRef, methodDef, typeSpec},
	hasSemantics:        {event, property},
	methodDefOrRef:      {methodDef, memberRef},
	memberForwarded:     {field, methodDef},
	implementation:      {file, assemblyRef, exportedType},
	customAttributeType: {unused, unused, methodDef, memberRef, unused},
	resolutionScope:     {module, moduleRef, assemblyRef, typeRef},
	typeOrMethodDef:     {typeDef, methodDef},
}

// schema has every table up to the last that is read: each one's size places the next.
var schema = [...][]column{
	module:               {u16, str, guid, guid, guid},
	typeRef:              {resolutionScope, str, str},
	typeDef:              {u32, str, str, typeDefOrRef, field, methodDef},
	fieldPtr:             {field},
	field:                {u16, str, blob},
	methodPtr:            {methodDef},
	methodDef:            {u32, u16, u16, str, blob, param},
	paramPtr:             {param},
	param:                {u16, u16, str},
	interfaceImpl:        {typeDef, typeDefOrRef},
	memberRef:            {memberRefParent, str, blob},
	constant:             {u16, hasConstant, blob},
	customAttribute:      {hasCustomAttribute, customAttributeType, blob},
	fieldMarshal:         {hasFieldMarshal, blob},
	declSecurity:         {u16, hasDeclSecurity, blob},
	classLayout:          {u16, u32, typeDef},
	fieldLayout:          {u32, field},
	standAloneSig:        {blob},
	eventMap:             {typeDef, event},
	eventPtr:             {event},
	event:                {u16, str, typeDefOrRef},
	propertyMap:          {typeDef, property},
	propertyPtr:          {property},
	property:             {u16, str, blob},
	methodSemantics:      {u16, methodDef, hasSemantics},
	methodImpl:           {typeDef, methodDefOrRef, methodDefOrRef},
	moduleRef:            {str},
	typeSpec:             {blob},
	implMap:              {u16, memberForwarded, str, moduleRef},
	fieldRVA:             {u32, field},
	encLog:               {u32, u32},
	encMap:               {u32},
	assemblyDef:          {u32, u16, u16, u16, u16, u32, blob, str, str},
	assemblyProcessor:    {u32},
	assemblyOS:           {u32, u32, u32},
	assemblyRef:          {u16, u16, u16, u16, u32, blob, str, str, blob},
	assemblyRefProcessor: {u32, assemblyRef},
	assemblyRefOS:        {u32, u32, u32, assemblyRef},
	file:                 {u32, str, blob},
	exportedType:         {u32, u32, str, str, implementation},
	manifestResource:     {u32, u32, str, implementation},
	nestedClass:          {typeDef, typeDef},
	genericParam:         {u16, u16, typeOrMethodDef, str},
	methodSpec:           {methodDefOrRef, blob},
}
