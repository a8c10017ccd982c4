package main

import (
	"fmt"
	"go/constant"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// header is the text so far.
type header struct {
	strings.Builder
	declared map[string]bool
}

var sizes = types.SizesFor("gc", "amd64")

// declare makes sure of a type's declaration, and returns what goes before and
// after the name of a field that has it.
func (h *header) declare(t types.Type) (base, dimensions string) {
	switch t := types.Unalias(t).(type) {
	case *types.Array:
		base, dimensions = h.declare(t.Elem())
		return base, fmt.Sprintf("[%d]", t.Len()) + dimensions
	case *types.Named:
		name := "galley_" + t.Obj().Pkg().Name() + "_" + snake(t.Obj().Name())
		if !h.declared[name] {
			h.declared[name] = true
			h.declareNamed(name, t)
		}
		return name, ""
	case *types.Basic:
		if name := types.Typ[t.Kind()].Name(); t.Info()&types.IsInteger != 0 && strings.ContainsAny(name, "8624") {
			return name + "_t", ""
		} else if t.Kind() == types.Float32 {
			return "float", ""
		} else if t.Kind() == types.Float64 {
			return "double", ""
		}
	}
	panic(fmt.Sprintf("%s cannot lie in a blob", t))
}

func (h *header) declareNamed(name string, t *types.Named) {
	record, isStruct := t.Underlying().(*types.Struct)
	if !isStruct {
		base, dimensions := h.declare(t.Underlying())
		fmt.Fprintf(h, "\ntypedef %s %s%s;\n", base, name, dimensions)
		h.declareConstants(t)
		return
	}
	fields := slices.Collect(record.Fields())
	var body, checks string
	for i, field := range fields {
		member := snake(field.Name())
		switch member {
		case "_":
			member = fmt.Sprint("padding", i)
		case "class": // C++ reserves it.
			member += "_"
		}
		base, dimensions := h.declare(field.Type())
		body += fmt.Sprintf("\t%s %s%s;\n", base, member, dimensions)
		checks = fmt.Sprintf("offsetof(%s, %s) == %d", name, member, sizes.Offsetsof(fields)[i])
	}
	fmt.Fprintf(h, "\ntypedef struct %s {\n%s} %[1]s;\nstatic_assert(sizeof(%[1]s) == %[3]d && %s, \"layout\");\n", name, body, sizes.Sizeof(t), checks)
}

// declareConstants writes the exported values of an integer type, in their order.
func (h *header) declareConstants(t *types.Named) {
	scope := t.Obj().Pkg().Scope()
	var values []*types.Const
	for _, name := range scope.Names() {
		if value, isConstant := scope.Lookup(name).(*types.Const); isConstant && value.Exported() && types.Identical(value.Type(), t) {
			values = append(values, value)
		}
	}
	slices.SortFunc(values, func(a, b *types.Const) int { return int(a.Pos() - b.Pos()) })
	for _, value := range values {
		text := value.Val().ExactString()
		if number, exact := constant.Uint64Val(value.Val()); exact && number > 1<<16 {
			text = fmt.Sprintf("UINT64_C(%#x)", number)
		}
		fmt.Fprintf(h, "#define %s %s\n", macro(t.Obj().Pkg().Name(), t.Obj().Name()+strings.TrimPrefix(value.Name(), t.Obj().Name())), text)
	}
}

var (
	plural = regexp.MustCompile(`([A-Z])([A-Z]+)s\b`)
	joint  = regexp.MustCompile(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z])`)
)

// snake turns "UVError" into "uv_error" and "LODs" into "lods".
func snake(name string) string {
	name = plural.ReplaceAllStringFunc(name, strings.ToUpper)
	return strings.ToLower(joint.ReplaceAllString(name, "$1${3}_$2$4"))
}

func macro(format, name string) string {
	return strings.ToUpper("galley_" + format + "_" + snake(name))
}

// sectionName turns both "sectionNodes" and "nodesSection" into "SectionNodes".
func sectionName(name string) string {
	name = strings.TrimSuffix(strings.TrimPrefix(name, "section"), "Section")
	return "Section" + strings.ToUpper(name[:1]) + name[1:]
}
