package shader

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gogpu/naga"
	"github.com/gogpu/naga/ir"
	"github.com/gogpu/naga/msl"
	"github.com/gogpu/naga/spirv"
	"github.com/gogpu/naga/wgsl"

	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/shader"
)

// maxEntries bounds the work, since each entry point is compiled by itself.
const maxEntries = 64

var stageAttribute = regexp.MustCompile(`@\s*(vertex|fragment|compute|mesh|task)\b`)

// compile cooks each entry point. Text that has none is only parsed, since it
// may use names that the file which includes it declares.
func compile(text string) (cooked *shader.Shader, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("the WGSL compiler failed: %v", value)
		}
	}()
	if text, err = boundGrowth(text); err != nil {
		return nil, err
	}
	syntax, err := naga.Parse(text)
	cooked, entries := &shader.Shader{}, len(stageAttribute.FindAllStringIndex(text, maxEntries+1))
	if entries > maxEntries {
		return nil, fmt.Errorf("a shader may have at most %d entry points", maxEntries)
	}
	for i := 0; i < entries && err == nil; i++ {
		var module *ir.Module
		if module, err = lower(syntax, text); err == nil && i < len(module.EntryPoints) {
			err = addEntry(cooked, module, i)
		}
	}
	return cooked, err
}

func lower(syntax *wgsl.Module, text string) (*ir.Module, error) {
	module, err := wgsl.LowerWithSource(syntax, text)
	if err != nil {
		return nil, err
	}
	if len(module.Overrides) > 0 {
		if err := ir.ProcessOverrides(module, nil); err != nil {
			return nil, err
		}
	}
	faults, err := ir.Validate(module)
	if err == nil && len(faults) > 0 {
		err = fmt.Errorf("function %s: %s", faults[0].Function, faults[0].Message)
	}
	return module, err
}

// addEntry strips module down to one entry point, and cooks that.
func addEntry(cooked *shader.Shader, module *ir.Module, index int) error {
	module.EntryPoints = module.EntryPoints[index : index+1]
	ir.CompactUnused(module)
	point := &module.EntryPoints[0]
	stage, known := map[ir.ShaderStage]shader.Stage{ir.StageVertex: shader.Vertex, ir.StageFragment: shader.Fragment, ir.StageCompute: shader.Compute}[point.Stage]
	if !known {
		return fmt.Errorf("function %s: only vertex, fragment and compute shaders can be cooked", point.Name)
	}
	text := (*blob.Texts)(&cooked.Text)
	entry := shader.Entry{Name: text.Add(point.Name), Stage: stage}
	if stage == shader.Compute {
		entry.Workgroup = point.Workgroup
	}
	globals, resources := resourcesOf(module)
	var err error
	if entry.Counts, err = shader.AssignSlots(stage, resources); err != nil {
		return fmt.Errorf("function %s: %w", point.Name, err)
	}
	entry.Resources = shader.Range{First: uint32(len(cooked.Resources)), Count: uint32(len(resources))}
	cooked.Resources = append(cooked.Resources, resources...)

	metal, names, metalErr := msl.Compile(withoutBufferSizes(module), metalOptions(point.Name, &entry, resources))
	entry.Metal, entry.MetalName = text.Add(metal), text.Add(names.EntryPointNames[point.Name])

	for i, global := range globals {
		set, binding := entry.Descriptor(resources[i])
		global.Binding = &ir.ResourceBinding{Group: set, Binding: binding}
	}
	code, err := naga.GenerateSPIRV(module, spirv.Options{Version: spirv.Version1_3, ForceLoopBounding: true, ForcePointSize: true})
	if err != nil && strings.Contains(err.Error(), "not found in functionIDs") {
		return errors.New("a function may not call itself, even through others")
	} else if err != nil {
		return err
	}
	words := blob.Cast[uint32](blob.Clone(code))
	entry.Code = shader.Range{First: uint32(len(cooked.Words)), Count: uint32(len(words))}
	cooked.Words = append(cooked.Words, words...)
	entry.Ports, err = cooked.Inspect(&entry)
	if fault, is := errors.AsType[*shader.TypeError](err); is {
		// The entry point is written last, after the other functions in order.
		name := point.Name
		if fault.Later > 0 && fault.Later <= len(module.Functions) {
			name = module.Functions[len(module.Functions)-fault.Later].Name
		}
		return fmt.Errorf("function %s: %w", name, err)
	}
	cooked.Entries = append(cooked.Entries, entry)
	return cmp.Or(err, metalErr)
}

// resourcesOf returns the variables that are bound, in order of group and binding.
func resourcesOf(module *ir.Module) (globals []*ir.GlobalVariable, resources []shader.Resource) {
	for i := range module.GlobalVariables {
		if global := &module.GlobalVariables[i]; global.Binding != nil {
			globals = append(globals, global)
		}
	}
	slices.SortStableFunc(globals, func(a, b *ir.GlobalVariable) int {
		return cmp.Or(cmp.Compare(a.Binding.Group, b.Binding.Group), cmp.Compare(a.Binding.Binding, b.Binding.Binding))
	})
	for _, global := range globals {
		resources = append(resources, shader.Resource{Group: global.Binding.Group, Binding: global.Binding.Binding, Kind: kindOf(module, global)})
	}
	return globals, resources
}

func kindOf(module *ir.Module, global *ir.GlobalVariable) shader.Kind {
	switch t := module.Types[global.Type].Inner.(type) {
	case ir.SamplerType:
		if t.Comparison {
			return shader.ComparisonSampler
		}
		return shader.Sampler
	case ir.ImageType:
		return imageKind(t)
	}
	switch {
	case global.Space != ir.SpaceStorage:
		return shader.Uniform
	case global.Access == ir.StorageReadWrite:
		return shader.WritableBuffer
	}
	return shader.StorageBuffer
}

func imageKind(t ir.ImageType) shader.Kind {
	switch {
	case t.Class == ir.ImageClassStorage && t.StorageAccess == ir.StorageAccessRead:
		return shader.StorageTexture
	case t.Class == ir.ImageClassStorage:
		return shader.WritableTexture
	case t.Dim != ir.Dim2D || t.Arrayed || t.Multisampled:
		return shader.OtherTexture
	case t.Class == ir.ImageClassDepth:
		return shader.DepthTexture
	case t.SampledKind != ir.ScalarFloat:
		return shader.OtherTexture
	}
	return shader.Texture
}

// withoutBufferSizes gives each array of unknown length a length of one, as the
// Metal source spells it anyway. Otherwise the source would take a buffer of
// sizes, which SDL_GPU does not bind. Only arrayLength truly needs that.
func withoutBufferSizes(module *ir.Module) *ir.Module {
	for _, function := range append(slices.Clone(module.Functions), module.EntryPoints[0].Function) {
		for _, expression := range function.Expressions {
			if _, measures := expression.Kind.(ir.ExprArrayLength); measures {
				return module
			}
		}
	}
	sized := *module
	sized.Types = slices.Clone(module.Types)
	for i, t := range sized.Types {
		if array, is := t.Inner.(ir.ArrayType); is && array.Size.Constant == nil {
			array.Size.Constant = new(uint32(1))
			sized.Types[i].Inner = array
		}
	}
	return &sized
}

func metalOptions(name string, entry *shader.Entry, resources []shader.Resource) msl.Options {
	targets := map[ir.ResourceBinding]msl.BindTarget{}
	for _, r := range resources {
		index := entry.MetalIndex(r)
		target := msl.BindTarget{Mutable: r.Kind == shader.WritableBuffer || r.Kind == shader.WritableTexture}
		switch r.Kind {
		case shader.Sampler, shader.ComparisonSampler:
			target.Sampler = &msl.BindSamplerTarget{Slot: index}
		case shader.StorageBuffer, shader.WritableBuffer, shader.Uniform:
			target.Buffer = &index
		default:
			target.Texture = &index
		}
		targets[ir.ResourceBinding{Group: r.Group, Binding: r.Binding}] = target
	}
	options, sizes := msl.DefaultOptions(), entry.Counts.Uniforms+entry.Counts.StorageBuffers+entry.Counts.WritableBuffers
	options.BoundsCheckPolicies.Buffer = msl.BoundsCheckUnchecked
	options.PerEntryPointMap = map[string]msl.EntryPointResources{name: {Resources: targets, SizesBuffer: &sizes}}
	return options
}
