package model_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// detailed returns the flag with something in every optional section.
func detailed() []byte {
	m, _ := model.Open(sample())
	text := blob.Texts(slices.Clone(m.Text))
	m.Scenes, m.Roots = []blob.Text{text.Add("Day"), text.Add("Night")}, []model.Root{{Scene: 1}}
	m.Attachments = []model.Attachment{{Owner: model.OfCopyright}, {Owner: model.OfNode, Value: 1}}
	m.Values = []model.Value{
		{Type: model.String, Text: text.Add("CC0")},
		{Type: model.Object, Inside: 5},
		{Key: text.Add("size"), Type: model.List, Inside: 2},
		{Type: model.Number, Number: 1, Text: text.Add("1")},
		{Type: model.Number, Number: 2.5, Text: text.Add("2.5")},
		{Key: text.Add("collider"), Type: model.String, Text: text.Add("box")},
		{Key: text.Add("solid"), Type: model.Bool, Number: 1},
	}
	m.Properties = []model.MaterialProperty{model.Clearcoat.Default(), model.SheenColor.Default()}
	m.Properties[1].Factor, m.Properties[1].Map.Slot = vec.Vec3{1, 0, 0}, 1
	m.Slots = 2
	m.Cameras = []model.Camera{{Name: text.Add("Eye"), FieldOfView: 1, Near: 0.5}}
	m.Materials = append(slices.Clone(m.Materials), model.DefaultMaterial())
	m.Variants, m.Swaps = []blob.Text{text.Add("Clean"), text.Add("Torn")}, []model.Swap{{Variant: 1, Material: uint32(len(m.Materials) - 1)}}
	m.Nodes = slices.Clone(m.Nodes)
	copied := &m.Nodes[1]
	m.Hidden = []model.Hidden{{Node: 1, Mesh: copied.Mesh, Skin: copied.Skin, Light: copied.Light, Flags: model.Invisible}}
	copied.Mesh, copied.Skin, copied.Light = model.None, model.None, model.None
	m.Text = text
	return m.Encode()
}

func ExampleModel_Extras() {
	flag, _ := model.Open(detailed())
	extras := flag.Extras(model.OfNode, 0)
	fmt.Println(extras.Get("collider").Text(), extras.Get("size").At(1).Number(), extras.Get("solid").Bool())
	fmt.Println(extras.Get("absent").At(3).Type() == model.Null, flag.Copyright())
	for key := range extras.All() {
		fmt.Println(key)
	}
	// Output:
	// box 2.5 true
	// true CC0
	// size
	// collider
	// solid
}

func ExampleModel_Property() {
	flag, _ := model.Open(detailed())
	sheen := flag.Property(0, model.SheenColor)
	fmt.Println(sheen.Factor, "times the", model.SheenColor.Spec().Channels, "of slot", sheen.Map.Slot, "of", flag.Slots)
	fmt.Println(flag.Property(0, model.IOR).Factor[0])
	// Output:
	// [1 0 0] times the rgb of slot 1 of 2
	// 1.5
}

func TestLookUpsAllocateNothing(t *testing.T) {
	data := detailed()
	count := testing.AllocsPerRun(10, func() {
		m, _ := model.Open(data)
		torn := m.MaterialIn(m.FindVariant("Torn"), 0)
		if int(torn) != len(m.Materials)-1 || m.MaterialIn(model.None, 0) != m.Primitives[0].Material ||
			m.Reveal(1).Mesh != 1 || m.Extras(model.OfNode, 0).Get("size").At(0).Number() != 1 {
			t.Error("a look-up is wrong")
		}
	})
	if count != 0 {
		t.Errorf("%v allocations", count)
	}
}

func TestValidateRefusesInOptionalSections(t *testing.T) {
	for name, damage := range map[string]func(*model.Model){
		"value past its holder": func(m *model.Model) { m.Values[2].Inside = 5 },
		"shared extras":         func(m *model.Model) { m.Attachments[1].Value = 0 },
		"extras of no node":     func(m *model.Model) { m.Attachments[1].Index = 99 },
		"repeated property":     func(m *model.Model) { m.Properties[1].Property = model.Clearcoat },
		"slot past the count":   func(m *model.Model) { m.Properties[1].Map.Slot = 2 },
		"swap to no material":   func(m *model.Model) { m.Swaps[0].Material++ },
		"hidden mesh is absent": func(m *model.Model) { m.Hidden[0].Mesh = 9 },
		"camera on no node":     func(m *model.Model) { m.Cameras[0].Node = 99 },
		"root of no scene":      func(m *model.Model) { m.Roots[0].Scene = 2 },
		"too deep": func(m *model.Model) {
			m.Values = m.Values[:1:1]
			for inside := model.MaxExtrasDepth; inside >= 0; inside-- {
				m.Values = append(m.Values, model.Value{Type: model.List, Inside: uint32(inside)})
			}
		},
	} {
		m, _ := model.Open(detailed())
		damage(&m)
		if !errors.Is(m.Validate(), blob.ErrMalformed) {
			t.Errorf("%s passes", name)
		}
	}
}

func TestPropertiesAndOwnersOfALaterReleasePass(t *testing.T) {
	m, _ := model.Open(detailed())
	m.Properties[1].Property, m.Attachments[1].Owner = 1000, 1000
	if err := m.Validate(); err != nil || m.Properties[1].Property.Spec().Extension != "" {
		t.Error(err)
	}
}

// readOptional follows every index in the optional sections.
func readOptional(m *model.Model) {
	for _, attached := range m.Attachments {
		readExtras(m.Extras(attached.Owner, int(attached.Index)))
	}
	for _, p := range m.Properties {
		_ = m.Materials[p.Material]
		_ = make([]bool, 1+m.Slots)[1+p.Map.Slot]
	}
	for _, swap := range m.Swaps {
		_ = m.Materials[m.MaterialIn(m.FindVariant(m.Name(m.Variants[swap.Variant])), int(swap.Primitive))]
	}
	for _, camera := range m.Cameras {
		_ = m.Rest[camera.Node]
	}
	for _, root := range m.Roots {
		_, _ = m.Scenes[root.Scene], m.Nodes[root.Node]
	}
}

func readExtras(e model.Extras) {
	e.Text()
	for _, inside := range e.All() {
		readExtras(inside)
	}
}
