package main

import (
	"slices"

	"github.com/galley/galley/internal/lane"
)

// area is a range of memory that vectors lie in. The first two are a kernel's arguments.
type area int

const (
	spills area = iota + 2
	pool
)

// location is a vector in memory. In an argument the index counts bytes, and
// elsewhere vectors.
type location struct {
	area  area
	index int
}

func locate(place lane.Place) location { return location{area(place.Argument), place.Offset} }

// source is an input of an instruction: a register, unless it is in memory.
type source struct {
	register int
	memory   *location
}

// machine emits the instructions of one architecture.
type machine interface {
	// traits returns how many registers there are to allocate, and whether an
	// instruction's second input may be in memory.
	traits() (registers int, readsMemory bool)
	begin(symbol string)
	load(to int, from location)
	store(to location, from int)
	gather(to int, places []lane.Place)
	// compute may be given an input's register for the result.
	compute(to int, node *lane.Node, inputs []source)
	end(spillSlots int)
	// finish returns the file, with the pool of constants.
	finish(constants [][32]byte) ([]byte, error)
}

var commutative = []string{
	"VPADDD", "VPADDW", "VADDPS", "VMULPS", "VPAND", "VPOR", "VPXOR", "VPMINUD", "VPMINSW", "VPMAXSW",
	"VPMULLW", "VPMULHW", "VPMULHRSW", "VPMADDWD", "VPCMPEQD", "VPCMPEQW",
}

// value is where a node's result is: in a register or memory or both.
type value struct {
	// uses lists the steps that have yet to read it.
	uses []int
	home *location
}

func (v *value) dead() bool { return v == nil || len(v.uses) == 0 }

// allocator assigns registers as it emits straight-line code, since avo's cannot
// spill. When none is free it evicts the value whose next use is furthest away
// (Belady's rule).
type allocator struct {
	machine machine
	values  map[*lane.Node]*value
	// held is the value in each register, and slots that in each spill slot.
	held, slots []*value
	// operand is the input that the present instruction reads from memory. Making
	// room for the result comes first, and must not spill over it.
	operand     *value
	readsMemory bool
	step        int
}

func assemble(m machine, traces []lane.Trace) ([]byte, error) {
	var constants [][32]byte
	for _, trace := range traces {
		registers, readsMemory := m.traits()
		a := &allocator{machine: m, values: findUses(trace.Nodes), held: make([]*value, registers), readsMemory: readsMemory}
		m.begin(symbol(trace))
		for step, node := range trace.Nodes {
			a.step = step
			switch result := a.values[node]; {
			case result == nil:
			case node.Op == lane.OpConstant:
				if !slices.Contains(constants, node.Constant) {
					constants = append(constants, node.Constant)
				}
				result.home = &location{pool, slices.Index(constants, node.Constant)}
			case node.Op == lane.OpLoad:
				result.home = new(locate(node.Places[0]))
			case node.Op == lane.OpStore:
				a.store(locate(node.Places[0]), a.values[node.Inputs[0]])
			case node.Op == lane.OpGather:
				m.gather(a.allocate(result), node.Places)
			default:
				a.compute(result, node)
			}
		}
		m.end(len(a.slots))
	}
	return m.finish(constants)
}

// findUses gives a value to each node that a store depends on.
func findUses(nodes []*lane.Node) map[*lane.Node]*value {
	values := map[*lane.Node]*value{}
	for step, node := range slices.Backward(nodes) {
		if node.Op == lane.OpStore {
			values[node] = &value{}
		}
		if values[node] == nil {
			continue
		}
		for _, input := range node.Inputs {
			if values[input] == nil {
				values[input] = &value{}
			}
			values[input].uses = slices.Insert(values[input].uses, 0, step)
		}
	}
	return values
}

func (a *allocator) store(to location, v *value) {
	a.machine.store(to, a.inRegister(v))
	v.uses = v.uses[1:]
	for _, other := range a.values {
		if other != v && !other.dead() && other.home != nil && *other.home == to {
			panic("a kernel stores over a value that it still needs")
		}
	}
	if v.home == nil {
		v.home = &to
	}
}

func (a *allocator) compute(result *value, node *lane.Node) {
	var inputs []*value
	for _, input := range node.Inputs {
		inputs = append(inputs, a.values[input])
	}
	if slices.Contains(commutative, node.Op) && a.staysInMemory(inputs[0]) {
		slices.Reverse(inputs)
	}
	sources := make([]source, len(inputs))
	for i, input := range inputs {
		if i == 1 && a.staysInMemory(input) {
			sources[i].memory = input.home
			a.operand = input
		} else {
			sources[i].register = a.inRegister(input)
		}
	}
	for _, input := range inputs {
		input.uses = input.uses[1:]
	}
	a.machine.compute(a.allocate(result), node, sources)
	a.operand = nil
}

// staysInMemory reports whether a value is not needed often enough, just now, to load it.
func (a *allocator) staysInMemory(v *value) bool {
	return a.readsMemory && !slices.Contains(a.held, v) && (len(v.uses) < 3 || v.uses[2]-a.step >= 24)
}

func (a *allocator) inRegister(v *value) int {
	if !slices.Contains(a.held, v) {
		a.machine.load(a.allocate(v), *v.home)
	}
	return slices.Index(a.held, v)
}

func (a *allocator) allocate(v *value) int {
	register := slices.IndexFunc(a.held, (*value).dead)
	if register < 0 {
		register = slices.Index(a.held, slices.MaxFunc(a.held, func(v, w *value) int { return a.idle(v) - a.idle(w) }))
		a.evict(register)
	}
	a.held[register] = v
	return register
}

// idle is how long a value goes unused. It counts for more where evicting the
// value needs no store.
func (a *allocator) idle(v *value) int {
	if v.home != nil {
		return 3 * (v.uses[0] - a.step)
	}
	return v.uses[0] - a.step
}

func (a *allocator) evict(register int) {
	v := a.held[register]
	if v.home != nil {
		return
	}
	slot := slices.IndexFunc(a.slots, func(held *value) bool { return held.dead() && held != a.operand })
	if slot < 0 {
		slot, a.slots = len(a.slots), append(a.slots, nil)
	}
	a.slots[slot], v.home = v, &location{spills, slot}
	a.machine.store(*v.home, register)
}
