// Command compose generates the matrix kernels of formats/vec. Each rounds in
// the order of its twin there: composePortable and Mat4.Mul.
package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"   //nolint:revive // avo's instructions read as assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // as above
	"github.com/mmcloughlin/avo/reg"

	"github.com/galley/galley/tools/internal/source"
)

var (
	vec = source.Load("formats/vec")

	translation   = vec.Offset("Transform", "Translation")
	rotation      = vec.Offset("Transform", "Rotation")
	scale         = vec.Offset("Transform", "Scale")
	transformSize = vec.Size("Transform")
	columnSize    = vec.Size("Mat4") / 4
	matrixShift   = vec.Shift("Mat4")
)

// vectorSize is that of an XMM register.
const vectorSize = 16

// The lanes of a quaternion.
const x, y, z, w = 0, 1, 2, 3

const lastLane = U8(1 << w)

func main() {
	source.Require(translation+vectorSize <= transformSize, "a whole vector can be read at a Transform's Translation")
	ConstraintExpr("!purego")
	compose()
	product()
	Generate()
}

// axis is one column of a rotation matrix. Each row is the sum of two products
// of a lane of q with a lane of 2q, and the diagonal is one minus that sum.
type axis struct {
	first, second [2][3]uint8 // the lanes of q, and of 2q
	subtracted    int         // the row that takes the second product from the first
}

var axes = [3]axis{
	{first: [2][3]uint8{{y, x, x}, {y, y, z}}, second: [2][3]uint8{{z, w, w}, {z, z, y}}, subtracted: 2},
	{first: [2][3]uint8{{x, x, y}, {y, x, z}}, second: [2][3]uint8{{w, z, w}, {z, z, x}}, subtracted: 0},
	{first: [2][3]uint8{{x, y, x}, {z, z, x}}, second: [2][3]uint8{{w, w, y}, {y, x, y}}, subtracted: 1},
}

// constants returns two tables with a vector for each lane. One holds the sign
// bit in that lane, and the other 1 there and, since adding it changes no
// bit, -0 elsewhere.
func constants() (signs, ones Mem) {
	const signBit = 1 << 31
	table := func(name string, here, elsewhere uint32) Mem {
		place := GLOBL(name, RODATA|NOPTR)
		for i := range 16 {
			value := elsewhere
			if i/4 == i%4 {
				value = here
			}
			DATA(4*i, U32(value))
		}
		return place
	}
	return table("signs", signBit, 0), table("ones", math.Float32bits(1), signBit)
}

func compose() {
	signs, ones := constants()
	// Package vec declares the functions with their real element types.
	TEXT("composeAVX", NOSPLIT, "func(matrices, locals, parents []byte)")
	matrices, local := Load(Param("matrices").Base(), GP64()), Mem{Base: Load(Param("locals").Base(), GP64())}
	parents, count := Load(Param("parents").Base(), GP64()), Load(Param("parents").Len(), GP64())
	index, out, bottom := GP64(), Mem{Base: GP64()}, XMM()
	XORQ(index, index)
	MOVQ(matrices, out.Base)
	VXORPS(bottom, bottom, bottom)
	JMP(LabelRef("test"))

	Label("node")
	columns := localColumns(local, signs, ones)
	parent := GP64()
	MOVLQSX(Mem{Base: parents, Index: index, Scale: 4}, parent)
	CMPQ(parent, index)
	JAE(LabelRef("store"))
	SHLQ(U8(matrixShift), parent)
	ADDQ(matrices, parent)
	for _, column := range columns {
		combine(Mem{Base: parent}, column, 3)
	}
	VADDPS(Mem{Base: parent, Disp: 3 * columnSize}, columns[3], columns[3])

	Label("store")
	for i, column := range columns {
		if i == w {
			VBLENDPS(lastLane, ones.Offset(w*vectorSize), column, column)
		} else {
			VBLENDPS(lastLane, bottom, column, column)
		}
		VMOVUPS(column, out.Offset(i*columnSize))
	}
	ADDQ(U8(transformSize), local.Base)
	ADDQ(U8(1<<matrixShift), out.Base)
	INCQ(index)
	Label("test")
	CMPQ(index, count)
	JB(LabelRef("node"))
	RET()
}

// localColumns is Transform.Matrix, but for the last row.
func localColumns(local, signs, ones Mem) (columns [4]reg.VecVirtual) {
	single, double := XMM(), XMM()
	VMOVUPS(local.Offset(rotation), single)
	VADDPS(single, single, double)
	multiply := func(lanes [2][3]uint8) reg.VecVirtual {
		left := pick(single, lanes[0])
		VMULPS(pick(double, lanes[1]), left, left)
		return left
	}
	for i, a := range axes {
		column, second, factor := multiply(a.first), multiply(a.second), XMM()
		VXORPS(signs.Offset(a.subtracted*vectorSize), second, second)
		VADDPS(second, column, column)
		VXORPS(signs.Offset(i*vectorSize), column, column)
		VADDPS(ones.Offset(i*vectorSize), column, column)
		VBROADCASTSS(local.Offset(scale+4*i), factor)
		VMULPS(factor, column, column)
		columns[i] = column
	}
	columns[3] = XMM()
	VMOVUPS(local.Offset(translation), columns[3])
	return columns
}

func pick(from reg.VecVirtual, lanes [3]uint8) reg.VecVirtual {
	picked := XMM()
	VPERMILPS(U8(lanes[0]|lanes[1]<<2|lanes[2]<<4), from, picked)
	return picked
}

// combine replaces column with the sum of a matrix's first columns, each times
// one of its lanes.
func combine(matrix Mem, column reg.VecVirtual, count int) {
	terms := make([]reg.VecVirtual, count)
	for lane := range terms {
		terms[lane] = XMM()
		VPERMILPS(U8(lane*0b01_01_01_01), column, terms[lane])
		VMULPS(matrix.Offset(lane*columnSize), terms[lane], terms[lane])
	}
	VADDPS(terms[1], terms[0], column)
	for _, term := range terms[2:] {
		VADDPS(term, column, column)
	}
}

func product() {
	TEXT("productAVX", NOSPLIT, "func(m, a, b *byte)")
	out, left, right := Load(Param("m"), GP64()), Load(Param("a"), GP64()), Load(Param("b"), GP64())
	var columns [4]reg.VecVirtual
	for i := range columns {
		columns[i] = XMM()
		VMOVUPS(Mem{Base: right, Disp: i * columnSize}, columns[i])
		combine(Mem{Base: left}, columns[i], 4)
	}
	Comment("Store last, since m may be a or b.")
	for i, column := range columns {
		VMOVUPS(column, Mem{Base: out, Disp: i * columnSize})
	}
	RET()
}
