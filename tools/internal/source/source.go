// Package source gives a generator the offsets, sizes and constants of the Go
// package that it writes assembly for, so that it copies no number. It reads
// the package's source, and so sees names that could not be imported.
package source

import (
	"go/constant"
	"go/types"
	"log"
	"math/bits"
	"os"

	"golang.org/x/tools/go/packages"
)

const module = "github.com/galley/galley/"

var sizes = types.SizesFor("gc", "amd64")

// Package is one of Galley's, as amd64 lays it out. A name that it lacks ends the program.
type Package struct{ types *types.Package }

// Load reads a package, given its folder in the repository.
func Load(folder string) Package {
	config := &packages.Config{
		Dir:  "..",
		Env:  append(os.Environ(), "GOARCH=amd64"),
		Mode: packages.NeedName | packages.NeedTypes | packages.NeedSyntax | packages.NeedTypesInfo,
		// The assembly that is about to be replaced need not build.
		BuildFlags: []string{"-tags=purego"},
	}
	loaded, err := packages.Load(config, module+folder)
	if err != nil || packages.PrintErrors(loaded) > 0 {
		log.Fatalf("cannot load %s: %v", folder, err)
	}
	return Package{loaded[0].Types}
}

func (p Package) find(name string) types.Object {
	object := p.types.Scope().Lookup(name)
	if object == nil {
		log.Fatalf("%s has no %s", p.types.Path(), name)
	}
	return object
}

// Size returns the bytes in a value of a type.
func (p Package) Size(typeName string) int { return int(sizes.Sizeof(p.find(typeName).Type())) }

// SliceSize returns the bytes in the header of a slice.
func SliceSize() int { return int(sizes.Sizeof(types.NewSlice(types.Typ[types.Byte]))) }

// Shift returns the shift that multiplies by the size of a type.
func (p Package) Shift(typeName string) int {
	size := uint(p.Size(typeName))
	Require(bits.OnesCount(size) == 1, "the size of "+typeName+" is a power of two")
	return bits.TrailingZeros(size)
}

// Offset returns where a field lies in a struct.
func (p Package) Offset(typeName, fieldName string) int {
	var fields []*types.Var
	for field := range p.find(typeName).Type().Underlying().(*types.Struct).Fields() {
		fields = append(fields, field)
		if field.Name() == fieldName {
			return int(sizes.Offsetsof(fields)[len(fields)-1])
		}
	}
	log.Fatalf("%s has no field %s", typeName, fieldName)
	return 0
}

// Int returns an integer constant.
func (p Package) Int(name string) int {
	value, exact := constant.Int64Val(p.find(name).(*types.Const).Val())
	Require(exact, name+" is an integer")
	return int(value)
}

// Float returns a constant as a float32.
func (p Package) Float(name string) float32 {
	value, _ := constant.Float32Val(p.find(name).(*types.Const).Val())
	return value
}

// Require ends the program unless something holds that a kernel relies on.
func Require(holds bool, what string) {
	if !holds {
		log.Fatal("the kernel relies on this, and it no longer holds: ", what)
	}
}
