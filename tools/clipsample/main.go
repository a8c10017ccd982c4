// Command clipsample generates the kernel that samples a clip's tracks. Its
// twin is applyTracksPortable in formats/clip.
package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"   //nolint:revive // avo's instructions read as assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:revive // as above
	"github.com/mmcloughlin/avo/reg"

	"github.com/galley/galley/tools/internal/source"
)

var (
	clip = source.Load("formats/clip")
	vec  = source.Load("formats/vec")

	trackOrigin   = clip.Offset("Track", "Origin")
	trackStep     = clip.Offset("Track", "Step")
	trackTarget   = clip.Offset("Track", "Target")
	trackOffset   = clip.Offset("Track", "Offset")
	trackProperty = clip.Offset("Track", "Property")
	trackWidth    = clip.Offset("Track", "Width")
	trackMode     = clip.Offset("Track", "Mode")
	trackSize     = clip.Size("Track")

	nodeTranslation = vec.Offset("Transform", "Translation")
	nodeRotation    = vec.Offset("Transform", "Rotation")
	nodeScale       = vec.Offset("Transform", "Scale")
	nodeSize        = vec.Size("Transform")

	rotation     = clip.Int("Rotation")
	translation  = clip.Int("Translation")
	scale        = clip.Int("Scale")
	weight       = clip.Int("Weight")
	linear       = clip.Int("Linear")
	folded       = clip.Int("Folded")
	narrow       = clip.Int("Narrow")
	slack        = clip.Int("Slack")
	stepTimeSize = clip.Int("StepTimeSize")
)

// kernel holds the registers that live for the whole loop.
type kernel struct {
	nodes, nodeCount, weights, weightCount reg.Register
	track, from, to, rowSize               reg.Register
	offset, target                         reg.GPVirtual
	share, seconds, value, next            reg.VecVirtual
}

func main() {
	source.Require(trackMode == trackWidth+1, "a track's Mode is the byte after its Width")
	source.Require(rotation < translation && translation < scale && scale < weight, "the properties are in the order rotation, translation, scale, weight")
	source.Require(nodeTranslation < nodeScale, "a Transform's Translation is before its Scale")
	ConstraintExpr("!purego")
	// Package clip declares the function with its real element types.
	TEXT("applyTracksAVX", NOSPLIT, "func(nodes, weights, tracks, from, to []byte, share, seconds float32)")
	k := kernel{offset: GP64(), target: GP64(), share: XMM(), seconds: XMM(), value: XMM(), next: XMM()}
	k.nodes, k.nodeCount = slice("nodes")
	k.weights, k.weightCount = slice("weights")
	k.from, k.rowSize = slice("from")
	k.to = Load(Param("to").Base(), GP64())
	track, remaining := slice("tracks")
	k.track = track
	Load(Param("share"), k.share)
	Load(Param("seconds"), k.seconds)
	VPERMILPS(U8(0), k.share, k.share)
	SUBQ(U8(slack), k.rowSize)
	TESTQ(remaining, remaining)
	JZ(LabelRef("done"))

	Label("track")
	k.decode()
	k.store()
	Label("next")
	ADDQ(U8(trackSize), k.track)
	DECQ(remaining)
	JNZ(LabelRef("track"))
	Label("done")
	RET()

	k.decodeUnusual()
	Generate()
}

func slice(name string) (base, length reg.Register) {
	return Load(Param(name).Base(), GP64()), Load(Param(name).Len(), GP64())
}

func (k *kernel) field(offset int) Mem { return Mem{Base: k.track, Disp: offset} }

func (k *kernel) sample(row reg.Register) Mem { return Mem{Base: row, Index: k.offset, Scale: 1} }

// decode leaves the track's value in k.value.
func (k *kernel) decode() {
	MOVL(k.field(trackOffset), k.offset.As32())
	MOVL(k.field(trackTarget), k.target.As32())
	CMPQ(k.offset, k.rowSize)
	JA(LabelRef("next"))
	Comment("One comparison finds the usual track: narrow and linear.")
	CMPW(k.field(trackWidth), U16(narrow|linear<<8))
	JNE(LabelRef("unusual"))
	k.widen(k.from, k.value)
	k.widen(k.to, k.next)
	Label("interpolate")
	VSUBPS(k.value, k.next, k.next)
	VMULPS(k.share, k.next, k.next)
	VADDPS(k.value, k.next, k.value)
	Label("dequantise")
	VMULPS(k.field(trackStep), k.value, k.value)
	VADDPS(k.field(trackOrigin), k.value, k.value)
	CMPB(k.field(trackProperty), U8(rotation))
	JNE(LabelRef("store"))
	k.normalise()
}

func (k *kernel) widen(row reg.Register, into reg.VecVirtual) {
	VPMOVZXWD(k.sample(row), into)
	VCVTDQ2PS(into, into)
}

func (k *kernel) normalise() {
	sum, swapped := XMM(), XMM()
	VMULPS(k.value, k.value, sum)
	for _, order := range []U8{0b10_11_00_01, 0b01_00_11_10} {
		VPERMILPS(order, sum, swapped)
		VADDPS(swapped, sum, sum)
	}
	VPTEST(sum, sum)
	JZ(LabelRef("identity"))
	VSQRTPS(sum, sum)
	VDIVPS(sum, k.value, k.value)
}

// decodeUnusual holds the branches of decode that lie outside the loop.
func (k *kernel) decodeUnusual() {
	Label("unusual")
	VMOVUPS(k.field(trackOrigin), k.value)
	CMPB(k.field(trackWidth), U8(folded))
	JE(LabelRef("store"))
	CMPB(k.field(trackMode), U8(linear))
	JNE(LabelRef("stepped"))
	VMOVUPS(k.sample(k.from), k.value)
	VMOVUPS(k.sample(k.to), k.next)
	JMP(LabelRef("interpolate"))

	Label("stepped")
	row := GP64()
	MOVQ(k.from, row)
	VUCOMISS(k.sample(k.from), k.seconds)
	CMOVQCC(k.to, row)
	ADDQ(U8(stepTimeSize), row)
	k.widen(row, k.value)
	CMPB(k.field(trackWidth), U8(narrow))
	JE(LabelRef("dequantise"))
	VMOVUPS(k.sample(row), k.value)
	JMP(LabelRef("dequantise"))

	Label("identity")
	one := GP32()
	MOVL(U32(math.Float32bits(1)), one)
	VMOVD(one, k.value)
	VPSLLDQ(U8(12), k.value, k.value)
	JMP(LabelRef("store"))
}

// store writes k.value to the track's target, if the pose has one.
func (k *kernel) store() {
	Label("store")
	CMPB(k.field(trackProperty), U8(weight))
	JAE(LabelRef("weight"))
	CMPQ(k.target, k.nodeCount)
	JAE(LabelRef("next"))
	IMUL3Q(U8(nodeSize), k.target, k.target)
	node := Mem{Base: k.nodes, Index: k.target, Scale: 1}
	CMPB(k.field(trackProperty), U8(translation))
	JE(LabelRef("translation"))
	JA(LabelRef("scale"))
	VMOVUPS(k.value, node.Offset(nodeRotation))
	JMP(LabelRef("next"))

	Label("weight")
	JA(LabelRef("next"))
	CMPQ(k.target, k.weightCount)
	JAE(LabelRef("next"))
	VMOVSS(k.value, Mem{Base: k.weights, Index: k.target, Scale: 4})
	JMP(LabelRef("next"))

	Label("scale")
	ADDQ(U8(nodeScale-nodeTranslation), k.target)
	Label("translation")
	VMOVQ(k.value, node.Offset(nodeTranslation))
	VEXTRACTPS(U8(2), k.value, node.Offset(nodeTranslation+8))
}
