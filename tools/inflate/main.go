// Command inflate generates the inner loop of cooker/internal/inflate.
// Its twin there is decodePortable.
package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive // avo's instructions read as assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // as above
	"github.com/mmcloughlin/avo/reg"

	"github.com/galley/galley/tools/internal/source"
)

var (
	inflate = source.Load("cooker/internal/inflate")

	longestCode  = inflate.Int("longestCode")
	literalRoot  = inflate.Int("literalRoot")
	distanceRoot = inflate.Int("distanceRoot")
	isLiteral    = inflate.Int("isLiteral")
	isSpecial    = inflate.Int("isSpecial")
	isSubtable   = inflate.Int("isSubtable")
	isBlockEnd   = inflate.Int("isBlockEnd")

	bitAt         = inflate.Offset("state", "bit")
	inputLimitAt  = inflate.Offset("state", "inputLimit")
	writtenAt     = inflate.Offset("state", "written")
	windowLimitAt = inflate.Offset("state", "windowLimit")
	literalsAt    = inflate.Offset("state", "literals")
	distancesAt   = inflate.Offset("state", "distances")
	inputAt       = inflate.Offset("state", "input")
	windowAt      = inflate.Offset("state", "window")
)

// loop holds the registers that live throughout. In and out are offsets into
// the input and the window. Only the low six bits of count matter, so that a
// whole entry can be subtracted from it.
type loop struct {
	state, in, out, bits, count, entry reg.GPVirtual
	patterns                           reg.GPVirtual
}

func main() {
	ConstraintExpr("!purego")
	patterns := patternTable()
	TEXT("decodeBMI2", NOSPLIT, "func(s *struct{}) (stop int)")
	l := loop{GP64(), GP64(), GP64(), GP64(), GP64(), GP64(), GP64()}
	LEAQ(patterns, l.patterns)
	l.enter()

	Label("turn")
	CMPQ(l.in, l.field(inputLimitAt))
	JGT(LabelRef("limit"))
	CMPQ(l.out, l.field(windowLimitAt))
	JGE(LabelRef("limit"))
	Label("first")
	TESTL(U32(isLiteral), l.entry.As32())
	JZ(LabelRef("match"))
	l.literals()
	l.match()
	l.special()
	l.leave()
	Generate()
}

// patternTable has, for each distance up to 16, the shuffle that repeats so
// many bytes, and then the largest multiple of each distance that is at most 16.
func patternTable() Mem {
	table := GLOBL("patterns", RODATA|NOPTR)
	for distance := range 17 {
		for half := range 2 {
			var shuffle uint64
			for i := range 8 {
				shuffle |= uint64((8*half+i)%max(distance, 1)) << (8 * i)
			}
			DATA(16*distance+8*half, U64(shuffle))
		}
	}
	for distance := range 17 {
		DATA(16*17+distance, U8(16-16%max(distance, 1)))
	}
	return table
}

func (l loop) field(at int) Mem { return Mem{Base: l.state, Disp: at} }

func (l loop) window(at reg.Register) Mem {
	return Mem{Base: l.state, Index: at, Scale: 1, Disp: windowAt}
}

// enter starts with a whole turn, since the input's offset runs ahead of the
// bits that were used.
func (l loop) enter() {
	Load(Param("s"), l.state)
	skip := GP64()
	MOVQ(l.field(writtenAt), l.out)
	MOVQ(l.field(bitAt), l.in)
	MOVQ(l.in, skip)
	SHRQ(U8(3), l.in)
	ANDL(U8(7), skip.As32())
	XORL(l.bits.As32(), l.bits.As32())
	XORL(l.count.As32(), l.count.As32())
	l.refill()
	l.consume(skip)
	l.refill()
	l.lookUp(l.entry, literalsAt, literalRoot)
	JMP(LabelRef("first"))
}

func (l loop) leave() {
	stop := GP64()
	for _, exit := range []struct{ label, code string }{{"limit", "atLimit"}, {"blockEnd", "atBlockEnd"}, {"badCode", "atBadCode"}} {
		Label(exit.label)
		MOVQ(U32(inflate.Int(exit.code)), stop)
		JMP(LabelRef("leave"))
	}
	Label("leave")
	ANDL(U8(63), l.count.As32())
	SHLQ(U8(3), l.in)
	SUBQ(l.count, l.in)
	MOVQ(l.in, l.field(bitAt))
	MOVQ(l.out, l.field(writtenAt))
	Store(stop, ReturnIndex(0))
	VZEROUPPER()
	RET()
}

// refill makes all 64 bits valid, and counts at least 56 of them.
func (l loop) refill() {
	word, bytes := GP64(), GP64()
	SHLXQ(l.count, Mem{Base: l.state, Index: l.in, Scale: 1, Disp: inputAt}, word)
	ORQ(word, l.bits)
	MOVL(U32(56), bytes.As32())
	ANDNL(bytes.As32(), l.count.As32(), bytes.As32())
	SHRL(U8(3), bytes.As32())
	ADDQ(bytes, l.in)
	ORL(U8(56), l.count.As32())
}

func (l loop) consume(entry reg.GPVirtual) {
	SHRXQ(entry, l.bits, l.bits)
	SUBL(entry.As32(), l.count.As32())
}

func (l loop) lookUp(entry reg.GPVirtual, table, root int) {
	MOVL(l.bits.As32(), entry.As32())
	ANDL(U32(1<<root-1), entry.As32())
	MOVL(Mem{Base: l.state, Index: entry, Scale: 4, Disp: table}, entry.As32())
}

// follow replaces an entry that points to a subtable by the one there.
func (l loop) follow(entry reg.GPVirtual, table, root int) {
	index := GP32()
	MOVL(l.bits.As32(), index)
	ANDL(U32(1<<longestCode-1), index)
	SHRL(U8(root), index)
	SHRL(U8(16), entry.As32())
	ADDL(index, entry.As32())
	MOVL(Mem{Base: l.state, Index: entry, Scale: 4, Disp: table}, entry.As32())
}

// literal writes the entry's literal and looks up the next entry.
func (l loop) literal() {
	value := GP32()
	l.consume(l.entry)
	RORXL(U8(16), l.entry.As32(), value)
	l.lookUp(l.entry, literalsAt, literalRoot)
	MOVB(value.As8(), l.window(l.out))
	INCQ(l.out)
}

// literals takes as many as one refill has bits for.
func (l loop) literals() {
	for range 3 {
		l.literal()
		TESTL(U32(isLiteral), l.entry.As32())
		JZ(LabelRef("refill"))
	}
	Label("lastLiteral")
	l.literal()
	l.refill()
	JMP(LabelRef("turn"))
	Label("refill")
	l.refill()
}

// value consumes a length or a distance, and returns it.
func (l loop) value(entry reg.GPVirtual) reg.GPVirtual {
	value, codeBits := GP64(), GP64()
	BZHIQ(entry, l.bits, value)
	l.consume(entry)
	RORXL(U8(8), entry.As32(), codeBits.As32())
	SHRXQ(codeBits, value, value)
	SHRL(U8(16), entry.As32())
	ADDQ(entry, value)
	return value
}

// match copies 16 bytes whatever the length and distance, so that the usual
// match takes no branch that is hard to predict.
func (l loop) match() {
	Label("match")
	TESTL(U32(isSpecial), l.entry.As32())
	JNZ(LabelRef("special"))
	Label("length")
	length := l.value(l.entry)
	l.lookUp(l.entry, distancesAt, distanceRoot)
	TESTL(U32(isSpecial), l.entry.As32())
	JNZ(LabelRef("specialDistance"))
	Label("distance")
	distance := l.value(l.entry)
	l.lookUp(l.entry, literalsAt, literalRoot)
	l.refill()

	from, period, bytes := GP64(), GP64(), YMM()
	MOVQ(l.out, from)
	SUBQ(distance, from)
	JB(LabelRef("badCode"))
	MOVL(U32(16), period.As32())
	CMPL(distance.As32(), period.As32())
	CMOVLLT(distance.As32(), period.As32())
	ADDL(period.As32(), period.As32())
	VMOVDQU(l.window(from), bytes.AsX())
	VPSHUFB(Mem{Base: l.patterns, Index: period, Scale: 8}, bytes.AsX(), bytes.AsX())
	VMOVDQU(bytes.AsX(), l.window(l.out))
	ADDQ(length, l.out)
	CMPL(length.As32(), U8(16))
	JLE(LabelRef("turn"))
	l.longMatch(from, distance, bytes)

	Label("specialDistance")
	TESTL(U32(isSubtable), l.entry.As32())
	JZ(LabelRef("badCode"))
	l.follow(l.entry, distancesAt, distanceRoot)
	TESTL(U32(isSpecial), l.entry.As32())
	JZ(LabelRef("distance"))
	JMP(LabelRef("badCode"))
}

// longMatch finishes a match whose first 16 bytes are written and in bytes.
func (l loop) longMatch(from, distance reg.GPVirtual, bytes reg.VecVirtual) {
	to := GP64()
	LEAQ(Mem{Base: from, Index: distance, Scale: 1}, to)
	CMPL(distance.As32(), U8(16))
	JLE(LabelRef("pattern"))
	CMPL(distance.As32(), U8(32))
	JLT(LabelRef("near"))
	for _, copying := range []struct {
		label string
		bytes reg.Register
	}{{"far", bytes}, {"near", bytes.AsX()}} {
		Label(copying.label)
		VMOVDQU(l.window(from).Offset(16), copying.bytes)
		VMOVDQU(copying.bytes, l.window(to).Offset(16))
		ADDQ(U8(copying.bytes.Size()), from)
		LEAQ(Mem{Base: to, Disp: 16 + int(copying.bytes.Size())}, distance)
		ADDQ(U8(copying.bytes.Size()), to)
		CMPQ(distance, l.out)
		JLT(LabelRef(copying.label))
		JMP(LabelRef("turn"))
	}
	Label("pattern")
	MOVBLZX(Mem{Base: l.patterns, Index: distance, Scale: 1, Disp: 16 * 17}, distance.As32())
	Label("repeat")
	VMOVDQU(bytes.AsX(), l.window(to))
	ADDQ(distance, to)
	CMPQ(to, l.out)
	JLT(LabelRef("repeat"))
	JMP(LabelRef("turn"))
}

// special takes a long code or the end of the block.
func (l loop) special() {
	Label("special")
	TESTL(U32(isSubtable), l.entry.As32())
	JZ(LabelRef("noSymbol"))
	l.follow(l.entry, literalsAt, literalRoot)
	TESTL(U32(isLiteral), l.entry.As32())
	JNZ(LabelRef("lastLiteral"))
	TESTL(U32(isSpecial), l.entry.As32())
	JZ(LabelRef("length"))
	Label("noSymbol")
	l.consume(l.entry)
	TESTL(U32(isBlockEnd), l.entry.As32())
	JZ(LabelRef("badCode"))
	JMP(LabelRef("blockEnd"))
}
