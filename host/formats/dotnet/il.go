package dotnet

// Op is an IL opcode; those of two bytes begin with 0xfe.
type Op uint16

// The opcodes that have a name here. Instructions gives the short forms of the
// first seven as these, with the number in Operand.
const (
	Ldarg  Op = 0xfe09
	Ldarga Op = 0xfe0a
	Starg  Op = 0xfe0b
	Ldloc  Op = 0xfe0c
	Ldloca Op = 0xfe0d
	Stloc  Op = 0xfe0e
	LdcI4  Op = 0x20

	Nop       Op = 0x00
	Ldnull    Op = 0x14
	Dup       Op = 0x25
	Pop       Op = 0x26
	Call      Op = 0x28
	Calli     Op = 0x29
	Ret       Op = 0x2a
	Switch    Op = 0x45
	Callvirt  Op = 0x6f
	Ldstr     Op = 0x72
	Newobj    Op = 0x73
	Throw     Op = 0x7a
	Ldfld     Op = 0x7b
	Ldsfld    Op = 0x7e
	Ldsflda   Op = 0x7f
	Stsfld    Op = 0x80
	Newarr    Op = 0x8d
	StelemRef Op = 0xa2
	Ldtoken   Op = 0xd0
)

// NeedsStaticField is true of the three opcodes for one.
func (op Op) NeedsStaticField() bool { return op == Ldsfld || op == Ldsflda || op == Stsfld }

// operand is what follows an opcode.
type operand uint8

const (
	noOperand operand = iota
	notAnOpcode
	byteOperand
	shortOperand
	intOperand
	longOperand
	nearBranch
	farBranch
	tokenOperand
)

// operands has the opcodes of one byte and then those of two (III.1.2.1).
var operands = func() (all [512]operand) {
	for kind, ranges := range map[operand][][2]int{
		notAnOpcode:  {{0x24, 0x24}, {0x77, 0x78}, {0xa6, 0xb2}, {0xbb, 0xc1}, {0xc4, 0xc5}, {0xc7, 0xcf}, {0xe1, 0xff}, {0x11f, 0x1ff}},
		byteOperand:  {{0x0e, 0x13}, {0x1f, 0x1f}, {0x112, 0x112}, {0x119, 0x119}},
		shortOperand: {{0x109, 0x10e}},
		intOperand:   {{0x20, 0x20}, {0x22, 0x22}, {0x29, 0x29}, {0x45, 0x45}, {0x72, 0x72}},
		longOperand:  {{0x21, 0x21}, {0x23, 0x23}},
		nearBranch:   {{0x2b, 0x37}, {0xde, 0xde}},
		farBranch:    {{0x38, 0x44}, {0xdd, 0xdd}},
		tokenOperand: {{0x27, 0x28}, {0x6f, 0x71}, {0x73, 0x75}, {0x79, 0x79}, {0x7b, 0x81}, {0x8c, 0x8d}, {0x8f, 0x8f}, {0xa3, 0xa5},
			{0xc2, 0xc2}, {0xc6, 0xc6}, {0xd0, 0xd0}, {0x106, 0x107}, {0x115, 0x116}, {0x11c, 0x11c}},
	} {
		for _, r := range ranges {
			for op := r[0]; op <= r[1]; op++ {
				all[op] = kind
			}
		}
	}
	return all
}()

// Instruction is one of a method's.
type Instruction struct {
	Offset  int
	Operand int64 // a number, a float's bits, a variable's index, or a token
	Op      Op

	kind   operand
	end    int // the next instruction's offset
	il     []byte
	method *Method
}

// Instructions yields the method's IL, which an abstract or extern method lacks.
func (m *Method) Instructions(yield func(Instruction) bool) {
	il := m.readBody().il
	for in := (Instruction{il: il, method: m}); in.end < len(il); {
		if !in.next() {
			m.Owner.Assembly.failCode()
			return
		}
		if in.Op < LdcI4 {
			in.lengthen()
		}
		if !yield(in) {
			return
		}
	}
}

var operandSizes = [...]int{byteOperand: 1, shortOperand: 2, intOperand: 4, longOperand: 8, nearBranch: 1, farBranch: 4, tokenOperand: 4}

// next makes it the instruction that follows it, and reports whether that is one.
func (in *Instruction) next() bool {
	il, at := in.il, in.end+1
	in.Offset, in.Op, in.Operand = in.end, Op(il[in.end]), 0
	if in.kind = operands[in.Op]; in.Op == 0xfe && at < len(il) {
		in.Op, in.kind = 0xfe00|Op(il[at]), operands[0x100+int(il[at])]
		at++
	}
	if in.end = at + operandSizes[in.kind]; in.end > len(il) {
		return false
	}
	switch in.kind {
	case noOperand:
	case notAnOpcode:
		return false
	case byteOperand:
		in.Operand = int64(il[at])
	case shortOperand:
		in.Operand = int64(le.Uint16(il[at:]))
	case nearBranch:
		in.Operand = int64(int8(il[at]))
	case longOperand:
		in.Operand = int64(le.Uint64(il[at:]))
	default:
		if in.Operand = int64(int32(le.Uint32(il[at:]))); in.Op == Switch {
			in.end += 4 * int(uint32(in.Operand))
		}
	}
	return in.end <= len(il)
}

// plainSizes are those of the instructions that have one opcode byte, a fixed size and no token; 0 for the others.
var plainSizes = func() (sizes [256]uint8) {
	for op, kind := range operands[:256] {
		if kind != notAnOpcode && kind != tokenOperand && Op(op) != Switch {
			sizes[op] = uint8(1 + operandSizes[kind])
		}
	}
	return sizes
}()

// skipToToken is next, after passing over plain instructions, which are most of them.
func (in *Instruction) skipToToken() bool {
	il, at := in.il, in.end
	for at < len(il) && plainSizes[il[at]] != 0 {
		at += int(plainSizes[il[at]])
	}
	if in.end, in.kind = at, noOperand; at >= len(il) {
		return at == len(il)
	}
	return in.next()
}

// lengthen turns a short form, such as ldarg.0 or ldc.i4.s, into the long one.
func (in *Instruction) lengthen() {
	switch op := in.Op; {
	case op >= 0x02 && op <= 0x0d:
		in.Op, in.Operand = [...]Op{Ldarg, Ldloc, Stloc}[(op-2)/4], int64(op-2)%4
	case op >= 0x0e && op <= 0x13:
		in.Op = Ldarg + op - 0x0e
	case op >= 0x15 && op <= 0x1e:
		in.Op, in.Operand = LdcI4, int64(op)-0x16
	case op == 0x1f:
		in.Op, in.Operand = LdcI4, int64(int8(in.Operand))
	}
}

// Targets are the offsets to which a branch or a switch may jump.
func (in Instruction) Targets() (offsets []int) {
	if in.kind == nearBranch || in.kind == farBranch {
		return []int{in.end + int(in.Operand)}
	}
	if in.Op == Switch {
		for c := newReader(in.il[in.Offset+5 : in.end]); len(c.Rest) > 0; {
			offsets = append(offsets, in.end+int(int32(c.Uint(4))))
		}
	}
	return offsets
}

func (in Instruction) token() (table column, row int) {
	if in.kind != tokenOperand {
		return unused, 0
	}
	return column(uint32(in.Operand) >> 24), int(in.Operand & 0xffffff)
}

// Foreign reports whether the operand is a type or a member that may involve another DLL.
func (in Instruction) Foreign() bool {
	table, _ := in.token()
	return table != unused && table != typeDef && table != field && table != methodDef
}

// Type is the operand if that is a type, or nil.
func (in Instruction) Type() *TypeRef {
	if table, row := in.token(); table == typeDef || table == typeRef || table == typeSpec {
		return in.method.Owner.Assembly.reference(table, row, 0)
	}
	return nil
}

// Member is the operand if that is a field or a method, or nil.
func (in Instruction) Member() *MemberRef {
	if table, row := in.token(); table == field || table == methodDef || table == memberRef || table == methodSpec {
		return in.method.Owner.Assembly.member(table, row)
	}
	return nil
}

// Text is the string that Ldstr loads.
func (in Instruction) Text() string {
	a := in.method.Owner.Assembly
	c := newReader(a.code.literals)
	c.Take(int(in.Operand & 0xffffff))
	text := newReader(c.Take(c.compressed()))
	if c.Bad {
		a.failCode()
	}
	if a.spend(len(text.Rest)); a.err != nil {
		return ""
	}
	return text.utf16()
}
