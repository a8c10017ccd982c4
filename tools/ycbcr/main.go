// Command ycbcr generates the colour conversion of cooker/internal/texture/decode/internal/jpeg.
// Its twin there is fromYCbCr.
package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive // avo's instructions read as assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // as above
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	ConstraintExpr("!purego")
	TEXT("fromYCbCrAVX2", NOSPLIT, "func(pixels, luma, blue, red []byte) (done int)")
	x, end := GP64(), Load(Param("luma").Len(), GP64())
	row := func(name string, size uint8) Mem {
		return Mem{Base: Load(Param(name).Base(), GP64()), Index: x, Scale: size}
	}
	pixels, luma, blue, red := row("pixels", 4), row("luma", 1), row("blue", 1), row("red", 1)
	centre, half, none, most, alpha := pair(128, 128), pair(1<<13, 0), pair(0, 0), pair(255, 0), pair(0, -256)
	factors := []reg.VecVirtual{pair(0, 22970), pair(-5638, -11700), pair(29032, 0)}
	ANDQ(I8(-8), end)
	XORQ(x, x)
	JMP(LabelRef("test"))

	Label("next")
	y, chroma, channel, result := YMM(), YMM(), YMM(), YMM()
	VPMOVZXBD(luma, y)
	VPMOVZXBD(blue, chroma)
	VPMOVZXBD(red, channel)
	VPSLLD(U8(16), channel, channel)
	VPOR(channel, chroma, chroma)
	VPSUBW(centre, chroma, chroma)
	VMOVDQA(alpha, result)
	for i, factor := range factors {
		VPMADDWD(factor, chroma, channel)
		VPADDD(half, channel, channel)
		VPSRAD(U8(14), channel, channel)
		VPADDD(y, channel, channel)
		VPMAXSD(none, channel, channel)
		VPMINSD(most, channel, channel)
		VPSLLD(U8(8*i), channel, channel)
		VPOR(channel, result, result)
	}
	VMOVDQU(result, pixels)
	ADDQ(U8(8), x)
	Label("test")
	CMPQ(x, end)
	JLT(LabelRef("next"))
	Store(end, ReturnIndex(0))
	VZEROUPPER()
	RET()
	Generate()
}

// pair fills a vector with two 16-bit numbers in turn.
func pair(low, high int16) reg.VecVirtual {
	word, vector := GP32(), YMM()
	MOVL(U32(uint32(uint16(low))|uint32(high)<<16), word)
	VMOVD(word, vector.AsX())
	VPBROADCASTD(vector.AsX(), vector)
	return vector
}
