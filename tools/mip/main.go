// Command mip generates the AVX2 kernels of cooker/internal/texture/mip. Each rounds in the
// order of its twin in that package's kernels.go.
//
// A vector holds two texels. Rows are never empty, and have slack for the
// surplus of a loop's last turn.
package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive // avo's instructions read as assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // as above
	"github.com/mmcloughlin/avo/reg"

	"github.com/galley/galley/tools/internal/source"
)

var (
	mip  = source.Load("cooker/internal/texture/mip")
	srgb = source.Load("internal/srgb")

	normalRadius = mip.Float("normalRadius")
	leastZ       = mip.Float("leastZ")
	softBelow    = mip.Float("softBelow")
	linearSteps  = srgb.Float("Steps")

	weightAt   = mip.Offset("tables", "weight")
	linearAt   = mip.Offset("tables", "Table") + srgb.Offset("Table", "Linear")
	srgbAt     = mip.Offset("tables", "Table") + srgb.Offset("Table", "Encoded")
	texelSize  = mip.Size("texel")
	texelShift = mip.Shift("texel")
	sliceSize  = source.SliceSize()
)

// The lanes of both texels, for a blend.
const zLanes, alphaLanes = U8(0x44), U8(0x88)

func main() {
	source.Require(linearAt >= 8, "two floats can be read before tables.Linear")
	ConstraintExpr("!purego")
	loadColor()
	loadData()
	loadNormal()
	halve()
	across()
	halveDown()
	down()
	storeColor()
	storeData()
	storeNormal()
	Generate()
}

func base(name string) Mem { return Mem{Base: Load(Param(name).Base(), GP64())} }

func length(name string) reg.Register { return Load(Param(name).Len(), GP64()) }

// constant loads a texel into both halves of a vector.
func constant(name string, lanes ...float32) reg.VecVirtual {
	data, vector := GLOBL(name, RODATA|NOPTR), YMM()
	for i := range 4 {
		DATA(4*i, F32(lanes[i%len(lanes)]))
	}
	VBROADCASTF128(data, vector)
	return vector
}

func zero() reg.VecVirtual {
	vector := YMM()
	VXORPS(vector, vector, vector)
	return vector
}

// lane fills each texel with one of its channels.
func lane(channel int, texels reg.VecVirtual) reg.VecVirtual {
	filled := YMM()
	VPERMILPS(U8(channel*0x55), texels, filled)
	return filled
}

// cursor is a pointer, and how far each texel moves it.
type cursor struct {
	at   Mem
	size int
}

// each runs body for count texels, so many a turn, and returns from the kernel.
func each(count reg.Register, turn int, body func(), cursors ...cursor) {
	loop("next", count, turn, body, cursors...)
	VZEROUPPER()
	RET()
}

func loop(label string, count reg.Register, turn int, body func(), cursors ...cursor) {
	Label(label)
	body()
	for _, c := range cursors {
		ADDQ(U32(turn*c.size), c.at.Base)
	}
	SUBQ(U8(turn), count)
	JGT(LabelRef(label))
}

// loadColor blends each channel straight from its table, with the entry under that
// lane. Loads bound it, so a pixel is read once and taken apart in a register,
// and a turn of one colour is converted once.
func loadColor() {
	TEXT("loadColorAVX2", NOSPLIT, "func(texels [][4]float32, pixels []byte, t *struct{})")
	texels, pixels, tables := base("texels"), base("pixels"), Load(Param("t"), GP64())
	one := constant("one", 1).AsX()
	entry := func(index reg.Register, table int) Mem { return Mem{Base: tables, Index: index, Scale: 4, Disp: table} }
	convert := func(i int) reg.VecVirtual {
		color, weight := XMM(), XMM()
		MOVL(pixels.Offset(4*i), reg.EAX)
		MOVBLZX(reg.AL, reg.EBX)
		VBLENDPS(U8(1), entry(reg.RBX, linearAt), one, color)
		MOVBLZX(reg.AH, reg.EBX)
		VBLENDPS(U8(2), entry(reg.RBX, linearAt-4), color, color)
		SHRL(U8(16), reg.EAX)
		MOVBLZX(reg.AL, reg.EBX)
		VBLENDPS(U8(4), entry(reg.RBX, linearAt-8), color, color)
		SHRL(U8(8), reg.EAX)
		VBROADCASTSS(entry(reg.RAX, weightAt), weight)
		VMULPS(weight, color, color)
		return color
	}
	const turn = 8
	each(length("texels"), turn, func() {
		first, differences, both := convert(0), YMM(), YMM()
		VPBROADCASTD(pixels, differences)
		VPXOR(pixels, differences, differences)
		VPTEST(differences, differences)
		JZ(LabelRef("flat"))
		VMOVUPS(first, texels)
		for i := 1; i < turn; i++ {
			VMOVUPS(convert(i), texels.Offset(i*texelSize))
		}
		JMP(LabelRef("done"))
		Label("flat")
		VINSERTF128(U8(1), first, first.AsY(), both)
		for i := 0; i < turn; i += 2 {
			VMOVUPS(both, texels.Offset(i*texelSize))
		}
		Label("done")
	}, cursor{texels, texelSize}, cursor{pixels, 4})
}

func widen(pixels Mem) reg.VecVirtual {
	values := YMM()
	VPMOVZXBD(pixels, values)
	VCVTDQ2PS(values, values)
	return values
}

func loadData() {
	TEXT("loadDataAVX2", NOSPLIT, "func(texels [][4]float32, pixels []byte)")
	texels, pixels := base("texels"), base("pixels")
	each(length("texels"), 4, func() {
		VMOVUPS(widen(pixels), texels)
		VMOVUPS(widen(pixels.Offset(8)), texels.Offset(2*texelSize))
	}, cursor{texels, texelSize}, cursor{pixels, 4})
}

// loadNormal takes the roots of four texels at once, since roots are slow.
func loadNormal() {
	TEXT("loadNormalAVX2", NOSPLIT, "func(texels [][4]float32, pixels []byte)")
	texels, pixels := base("texels"), base("pixels")
	centre, radius2, none := constant("centre", normalRadius, normalRadius, 0, 0), constant("radius2", normalRadius*normalRadius), zero()
	each(length("texels"), 4, func() {
		pairs, squares, z := [2]reg.VecVirtual{widen(pixels), widen(pixels.Offset(8))}, YMM(), YMM()
		VSUBPS(centre, pairs[0], pairs[0])
		VSUBPS(centre, pairs[1], pairs[1])
		VUNPCKLPD(pairs[1], pairs[0], squares)
		VMULPS(squares, squares, squares)
		VSUBPS(squares, radius2, z)
		VMOVSHDUP(squares, squares)
		VSUBPS(squares, z, z)
		VMAXPS(none, z, z)
		VSQRTPS(z, z)
		for i, roots := range []reg.VecVirtual{lane(0, z), z} {
			VBLENDPS(zLanes, roots, pairs[i], pairs[i])
			VMOVUPS(pairs[i], texels.Offset(2*i*texelSize))
		}
	}, cursor{texels, texelSize}, cursor{pixels, 4})
}

// pairShuffle returns the permutation that gives two weights a texel each.
func pairShuffle(name string) reg.VecVirtual {
	data, shuffle := GLOBL(name, RODATA|NOPTR), YMM()
	DATA(0, U64(0x01010101_00000000))
	VPMOVZXBD(data, shuffle)
	return shuffle
}

func weightPair(weights Mem, shuffle reg.VecVirtual) reg.VecVirtual {
	pair := YMM()
	VBROADCASTSD(weights, pair)
	VPERMILPS(shuffle, pair, pair)
	return pair
}

// halve is across for eight taps that move two texels a result.
func halve() {
	TEXT("halveAVX2", NOSPLIT, "func(result, line [][4]float32, weights []float32)")
	result, line, weights, shuffle := base("result"), base("line"), base("weights"), pairShuffle("halvePairs")
	var pairs [4]reg.VecVirtual
	for i := range pairs {
		pairs[i] = weightPair(weights.Offset(8*i), shuffle)
	}
	each(length("result"), 2, func() {
		sums, texels, product := [2]reg.VecVirtual{YMM(), YMM()}, YMM(), YMM()
		for at := range len(pairs) + 1 {
			VMOVUPS(line.Offset(2*at*texelSize), texels)
			for i, sum := range sums {
				if pair := at - i; pair == 0 {
					VMULPS(pairs[0], texels, sum)
				} else if pair > 0 && pair < len(pairs) {
					VMULPS(pairs[pair], texels, product)
					VADDPS(product, sum, sum)
				}
			}
		}
		VPERM2F128(U8(0x21), sums[1], sums[0], product)
		VBLENDPS(U8(0xf0), sums[1], sums[0], sums[0])
		VADDPS(product, sums[0], sums[0])
		VMOVUPS(sums[0], result)
	}, cursor{result, texelSize}, cursor{line, 2 * texelSize})
}

// across moves through the weights by stride floats for each result.
func across() {
	TEXT("acrossAVX2", NOSPLIT, "func(result, line [][4]float32, starts []int32, weights []float32, taps, stride int)")
	result, line, starts, weights := base("result"), base("line"), base("starts"), base("weights")
	taps, stride, shuffle := Load(Param("taps"), GP64()), Load(Param("stride"), GP64()), pairShuffle("acrossPairs")
	each(length("result"), 1, func() {
		from, tap, sum, odd := GP64(), GP64(), zero(), XMM()
		MOVL(starts, from.As32())
		SHLQ(U8(texelShift), from)
		ADDQ(line.Base, from)
		XORQ(tap, tap)
		Label("pair")
		product := weightPair(weights.Idx(tap, 4), shuffle)
		VMULPS(Mem{Base: from}, product, product)
		VADDPS(product, sum, sum)
		ADDQ(U8(2*texelSize), from)
		ADDQ(U8(2), tap)
		CMPQ(tap, taps)
		JLT(LabelRef("pair"))
		VEXTRACTF128(U8(1), sum, odd)
		VADDPS(odd, sum.AsX(), odd)
		VMOVUPS(odd, result)
		LEAQ(weights.Idx(stride, 4), weights.Base)
	}, cursor{result, texelSize}, cursor{starts, 4})
}

// halveDown is down for eight taps, whose rows and weights all fit in registers.
func halveDown() {
	TEXT("halveDownAVX2", NOSPLIT, "func(result [][4]float32, window [][][4]float32, weights []float32)")
	result, window, weights, column := base("result"), base("window"), base("weights"), GP64()
	var rows [8]Mem
	var factors [8]reg.VecVirtual
	for tap := range rows {
		rows[tap], factors[tap] = Mem{Base: GP64(), Index: column, Scale: 1}, YMM()
		MOVQ(window.Offset(tap*sliceSize), rows[tap].Base)
		VBROADCASTSS(weights.Offset(4*tap), factors[tap])
	}
	XORQ(column, column)
	each(length("result"), 2, func() {
		sum, product := YMM(), YMM()
		VMULPS(rows[0], factors[0], sum)
		for tap := 1; tap < len(rows); tap++ {
			VMULPS(rows[tap], factors[tap], product)
			VADDPS(product, sum, sum)
		}
		VMOVUPS(sum, result.Idx(column, 1))
	}, cursor{Mem{Base: column}, texelSize})
}

func down() {
	TEXT("downAVX2", NOSPLIT, "func(result [][4]float32, window [][][4]float32, weights []float32)")
	result, window, weights, taps, column := base("result"), base("window"), base("weights"), length("weights"), GP64()
	XORQ(column, column)
	each(length("result"), 8, func() {
		sums, header, row, tap := [4]reg.VecVirtual{zero(), zero(), zero(), zero()}, GP64(), GP64(), GP64()
		weight, product := YMM(), YMM()
		MOVQ(window.Base, header)
		XORQ(tap, tap)
		Label("row")
		MOVQ(Mem{Base: header}, row)
		VBROADCASTSS(weights.Idx(tap, 4), weight)
		for i, sum := range sums {
			VMULPS(Mem{Base: row, Index: column, Scale: 1, Disp: 2 * i * texelSize}, weight, product)
			VADDPS(product, sum, sum)
		}
		ADDQ(U8(sliceSize), header)
		INCQ(tap)
		CMPQ(tap, taps)
		JLT(LabelRef("row"))
		for i, sum := range sums {
			VMOVUPS(sum, result.Idx(column, 1).Offset(2*i*texelSize))
		}
	}, cursor{Mem{Base: column}, texelSize})
}

// rounder returns a function that clamps values to 0..most and rounds them in place.
func rounder(kernel string, most ...float32) (round func(reg.VecVirtual), limit reg.VecVirtual) {
	none, half := zero(), constant(kernel+"Half", 0.5)
	limit = constant(kernel+"Most", most...)
	return func(values reg.VecVirtual) {
		VMAXPS(none, values, values)
		VMINPS(limit, values, values)
		VADDPS(half, values, values)
		VCVTTPS2DQ(values, values)
	}, limit
}

// storeBytes packs two texels of integers.
func storeBytes(values reg.VecVirtual, pixels Mem) {
	words := XMM()
	VEXTRACTI128(U8(1), values, words)
	VPACKUSDW(words, values.AsX(), words)
	VPACKUSWB(words, words, words)
	VMOVQ(words, pixels)
}

// storeColor overwrites sharp with places in the table, and then looks them up.
// Done in one pass, each look-up would wait for the vector that holds its place.
func storeColor() {
	TEXT("storeColorAVX2", NOSPLIT, "func(pixels []byte, sharp, soft [][4]float32, t *struct{})")
	sharp, soft := base("sharp"), base("soft")
	round, scale := rounder("color", linearSteps, linearSteps, linearSteps, 255)
	threshold := constant("softBelow", softBelow)
	loop("round", length("sharp"), 2, func() {
		texels, faint, color := YMM(), YMM(), YMM()
		VMOVUPS(sharp, texels)
		VCMPPS(U8(1), threshold, lane(3, texels), faint)
		VBLENDVPS(faint, soft, texels, color)
		VDIVPS(lane(3, color), color, color)
		VBLENDPS(alphaLanes, texels, color, color)
		VMULPS(scale, color, color)
		round(color)
		VMOVDQU(color, sharp)
	}, cursor{sharp, texelSize}, cursor{soft, texelSize})
	pixels, steps, tables := base("pixels"), base("sharp"), Load(Param("t"), GP64())
	each(length("sharp"), 2, func() {
		for i := range 2 {
			pixel, code := GP32(), GP64()
			MOVL(steps.Offset(i*texelSize+12), pixel)
			for channel := 2; channel >= 0; channel-- {
				MOVL(steps.Offset(i*texelSize+4*channel), code.As32())
				SHLL(U8(8), pixel)
				MOVB(Mem{Base: tables, Index: code, Scale: 1, Disp: srgbAt}, pixel.As8())
			}
			MOVL(pixel, pixels.Offset(4*i))
		}
	}, cursor{pixels, 4}, cursor{steps, texelSize})
}

func storeData() {
	TEXT("storeDataAVX2", NOSPLIT, "func(pixels []byte, texels [][4]float32)")
	pixels, texels := base("pixels"), base("texels")
	round, _ := rounder("data", 255)
	each(length("texels"), 2, func() {
		values := YMM()
		VMOVUPS(texels, values)
		round(values)
		storeBytes(values, pixels)
	}, cursor{pixels, 4}, cursor{texels, texelSize})
}

func storeNormal() {
	const unbounded = -0x1p20
	TEXT("storeNormalAVX2", NOSPLIT, "func(pixels []byte, texels [][4]float32)")
	pixels, texels := base("pixels"), base("texels")
	round, _ := rounder("normal", 255)
	least, radius := constant("least", unbounded, unbounded, leastZ, unbounded), constant("radius", normalRadius)
	each(length("texels"), 2, func() {
		values, squares, scale := YMM(), YMM(), YMM()
		VMAXPS(texels, least, values)
		VMULPS(values, values, squares)
		VADDPS(lane(1, squares), lane(0, squares), scale)
		VADDPS(lane(2, squares), scale, scale)
		VSQRTPS(scale, scale)
		VDIVPS(scale, radius, scale)
		VMULPS(values, scale, scale)
		VADDPS(radius, scale, scale)
		VBLENDPS(alphaLanes, values, scale, values)
		round(values)
		storeBytes(values, pixels)
	}, cursor{pixels, 4}, cursor{texels, texelSize})
}
