// Command pngrows generates the row kernels of cooker/internal/texture/decode. Their twins
// there are unfilterPortable and addAlphaPortable.
package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive // avo's instructions read as assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // as above
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	ConstraintExpr("!purego")
	up()
	sub()
	average()
	paeth()
	addAlpha()
	Generate()
}

// rows are the arguments of an unfilter kernel, and the offset into them.
type rows struct {
	row, filtered, top Mem
	at, size           reg.Register
}

func begin(name string) rows {
	TEXT(name, NOSPLIT, "func(row, filtered, top []byte, step int)")
	at := GP64()
	XORQ(at, at)
	slice := func(name string) Mem { return Mem{Base: Load(Param(name).Base(), GP64()), Index: at, Scale: 1} }
	return rows{slice("row"), slice("filtered"), slice("top"), at, Load(Param("row").Len(), GP64())}
}

func (r rows) end(step Op) {
	ADDQ(step, r.at)
	CMPQ(r.at, r.size)
	JLT(LabelRef("next"))
	VZEROUPPER()
	RET()
}

func up() {
	r, sum := begin("unfilterUp"), YMM()
	Label("next")
	VMOVDQU(r.filtered, sum)
	VPADDB(r.top, sum, sum)
	VMOVDQU(sum, r.row)
	r.end(U8(32))
}

func zero() reg.VecVirtual {
	v := XMM()
	VPXOR(v, v, v)
	return v
}

// sub restores one pixel a turn, as average and paeth do. Each works on eight
// bytes whatever a pixel's size, and the next turn overwrites the surplus.
func sub() {
	r := begin("unfilterSub")
	step, left, filtered := Load(Param("step"), GP64()), zero(), XMM()
	Label("next")
	VMOVQ(r.filtered, filtered)
	VPADDB(filtered, left, left)
	VMOVQ(left, r.row)
	r.end(step)
}

// average must round down where the instruction rounds up, so it works on complements.
func average() {
	r := begin("unfilterAverage")
	step, ones, notLeft, bytes := Load(Param("step"), GP64()), zero(), XMM(), XMM()
	VPCMPEQB(ones, ones, ones)
	VMOVDQA(ones, notLeft)
	Label("next")
	VPXOR(r.top, ones, bytes)
	VPAVGB(bytes, notLeft, notLeft)
	VPSUBB(r.filtered, notLeft, notLeft)
	VPXOR(ones, notLeft, bytes)
	VMOVQ(bytes, r.row)
	r.end(step)
}

// paeth works in 16-bit lanes. Each pixel waits for the one before, so the
// prediction is arranged for the shortest chain from left.
//
// With top = corner + d, left wins unless it lies strictly between corner + d
// and corner - 2d. Inside, top wins on its side of corner - d/2, ties included.
func paeth() {
	r := begin("unfilterPaeth")
	step, left, corner := Load(Param("step"), GP64()), zero(), zero()
	top, filtered, d, far, low, high, middle, rising := XMM(), XMM(), XMM(), XMM(), XMM(), XMM(), XMM(), XMM()
	above, below, swap, inside, end := XMM(), XMM(), XMM(), XMM(), GP64()
	Label("group")
	LEAQ(Mem{Base: r.at, Disp: groupSize}, end)
	CMPQ(end, r.size)
	CMOVQGT(r.size, end)
	Label("pixel")
	VPMOVZXBW(r.top, top)
	VPMOVZXBW(r.filtered, filtered)
	VPSUBW(corner, top, d)
	VPSUBW(d, corner, middle)
	VPSUBW(d, middle, far)
	VPMINSW(top, far, low)
	VPMAXSW(top, far, high)
	Comment("left > middle gives top if d > 0 and corner if not")
	VPCMPGTW(corner, top, rising)
	VPADDW(corner, middle, middle)
	VPADDW(rising, middle, middle)
	VPSRAW(U8(1), middle, middle)
	VPMAXSW(top, corner, above)
	VPMINSW(top, corner, below)
	VPADDB(filtered, above, above)
	VPADDB(filtered, below, below)
	VMOVDQA(top, corner)

	VPCMPGTW(middle, left, swap)
	VPCMPGTW(low, left, inside)
	VPCMPGTW(left, high, high)
	VPADDB(filtered, left, left)
	VPBLENDVB(swap, above, below, below)
	VPAND(high, inside, inside)
	VPBLENDVB(inside, below, left, left)
	VPACKUSWB(left, left, filtered)
	VMOVQ(filtered, r.row)
	ADDQ(step, r.at)
	CMPQ(r.at, end)
	JLT(LabelRef("pixel"))
	r.flatGroups(step, left, corner)
}

// groupSize is a multiple of every pixel's size.
const groupSize = 24

// flatGroups is paeth's short cut for the groups that are predicted exactly, as
// most in drawn art are. Under a flat stretch each pixel is the one to its left,
// and after one that equals its top each is the one above.
func (r rows) flatGroups(step reg.Register, left, corner reg.VecVirtual) {
	before, lanes, unequal, bytes := GP64(), GP64(), GP64(), YMM()
	Label("test")
	CMPQ(r.at, r.size)
	JGE(LabelRef("done"))
	VMOVDQU(r.filtered, bytes)
	VPTEST(bytes, bytes)
	JNZ(LabelRef("group"))

	MOVQ(r.top.Base, before)
	SUBQ(step, before)
	corners := Mem{Base: before, Index: r.at, Scale: 1}
	VPCMPEQW(left, corner, bytes.AsX())
	VPMOVMSKB(bytes.AsX(), unequal.As32())
	NOTL(unequal.As32())
	LEAQ(Mem{Base: step, Index: step, Scale: 1}, lanes)
	BSFL(unequal.As32(), unequal.As32())
	VMOVDQU(r.top, bytes)
	CMPL(unequal.As32(), lanes.As32())
	JLT(LabelRef("across"))
	VMOVDQU(bytes, r.row)
	ADDQ(U8(groupSize), r.at)
	VPMOVZXBW(corners, corner)
	VMOVDQA(corner, left)
	JMP(LabelRef("test"))

	Label("across")
	VPXOR(corners, bytes, bytes)
	VPTEST(bytes, bytes)
	JNZ(LabelRef("group"))
	VPACKUSWB(left, left, bytes.AsX())
	LEAQ(Mem{Base: r.at, Disp: groupSize}, before)
	Label("repeat")
	VMOVQ(bytes.AsX(), r.row)
	ADDQ(step, r.at)
	CMPQ(r.at, before)
	JLT(LabelRef("repeat"))
	JMP(LabelRef("test"))

	Label("done")
	VZEROUPPER()
	RET()
}

// addAlpha spreads whole groups of four RGB pixels.
func addAlpha() {
	table := GLOBL("spread", RODATA|NOPTR)
	DATA(0, U64(0x80050403_80020100))
	DATA(8, U64(0x800b0a09_80080706))
	TEXT("addAlphaGroups", NOSPLIT, "func(pixels, row []byte)")
	to, size, from := Load(Param("pixels").Base(), GP64()), Load(Param("pixels").Len(), GP64()), Load(Param("row").Base(), GP64())
	spread, alpha, group := XMM(), zero(), XMM()
	VMOVDQU(table, spread)
	VPCMPEQB(alpha, alpha, alpha)
	VPSLLD(U8(24), alpha, alpha)
	JMP(LabelRef("test"))
	Label("next")
	VMOVDQU(Mem{Base: from}, group)
	VPSHUFB(spread, group, group)
	VPOR(alpha, group, group)
	VMOVDQU(group, Mem{Base: to})
	ADDQ(U8(12), from)
	ADDQ(U8(16), to)
	Label("test")
	SUBQ(U8(16), size)
	JGE(LabelRef("next"))
	RET()
}
