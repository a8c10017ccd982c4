package match

import (
	"github.com/galley/galley/runtime/sim"
	"github.com/galley/galley/runtime/sim/ai"
	"github.com/galley/galley/runtime/sim/internal/codec"
)

// Save is a match at rest.
type Save struct {
	Origin
	// Computers are the sides that the computer was playing.
	Computers sim.PlayerSet

	memories []ai.Memory
	state    []byte
}

// Save returns the bytes of a save file.
func (m *Match) Save() []byte {
	save := Save{Origin: m.origin, Computers: m.automatic, state: m.world.AppendState(nil)}
	for _, computer := range m.computers {
		save.memories = append(save.memories, computer.Memory)
	}
	return saveFile.write(save.carry)
}

// ReadSave reads a save file, which it does not trust. The result's Origin says
// what setup to resume it with.
func ReadSave(data []byte) (*Save, error) {
	save := &Save{}
	if err := saveFile.read(data, save.carry); err != nil {
		return nil, err
	}
	return save, nil
}

func (s *Save) carry(c *codec.Codec) {
	s.Origin.carry(c)
	codec.Int(c, &s.Computers)
	codec.Length(c, &s.memories, sim.MaxPlayers)
	for i := range s.memories {
		memory := &s.memories[i]
		codec.Int(c, &memory.Stance)
		codec.Int(c, &memory.Waves)
		codec.Int(c, &memory.LastWave)
		codec.Int(c, &memory.Scout.Slot)
		codec.Int(c, &memory.Scout.Generation)
	}
	c.Blob(&s.state)
}

// Resume goes on from the save, with the computer playing the given sides.
func (s *Save) Resume(setup Setup, computers sim.PlayerSet) (*Match, error) {
	if err := s.Check(setup); err != nil {
		return nil, err
	}
	world, err := sim.Restore(setup.Rules, setup.Map, s.state)
	if err != nil {
		return nil, err
	}
	if len(s.memories) != setup.Map.Players {
		return nil, codec.ErrDamaged
	}
	m := around(world, setup, computers)
	for p, computer := range m.computers {
		computer.Memory = s.memories[p]
	}
	return m, nil
}
