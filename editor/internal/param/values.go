// Package param reads the values of a call strictly, and says what was expected of one that is wrong.
package param

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/galley/galley/editor/internal/space"
	"github.com/galley/galley/formats/vec"
)

// MaxCoordinate is that of a level's source, in metres.
const MaxCoordinate = 1e6

// numbers reads a vector. Go's own decoding of an array would pad or cut it in silence.
func numbers(data []byte, shapes string, short, long int) ([]float32, error) {
	var values []*float32
	err := json.Unmarshal(data, &values)
	if err != nil || len(values) != short && len(values) != long ||
		slices.ContainsFunc(values, func(x *float32) bool { return x == nil || max(*x, -*x) > MaxCoordinate }) {
		return nil, fmt.Errorf("%.60s is not %s, with numbers up to %.0f", data, shapes, MaxCoordinate)
	}
	plain := make([]float32, len(values))
	for i, x := range values {
		plain[i] = *x
	}
	return plain, nil
}

// Place is [x, y, z], or [x, z] for a point of the ground.
type Place struct {
	vec.Vec3
	OnGround bool
}

// UnmarshalJSON checks the value as it reads it.
func (p *Place) UnmarshalJSON(data []byte) error {
	values, err := numbers(data, "[x, z] or [x, y, z]", 2, 3)
	p.OnGround = len(values) == 2
	if p.OnGround {
		values = slices.Insert(values, 1, 0)
	}
	copy(p.Vec3[:], values)
	return err
}

// Plan returns x and z.
func (p Place) Plan() vec.Vec2 { return space.Plan(p.Vec3) }

// Pair is a list of exactly two numbers.
type Pair vec.Vec2

// Triple is one of three.
type Triple vec.Vec3

// Quad is one of four.
type Quad vec.Quat

// UnmarshalJSON checks the value as it reads it.
func (p *Pair) UnmarshalJSON(data []byte) error { return fill(p[:], data) }

// UnmarshalJSON checks the value as it reads it.
func (t *Triple) UnmarshalJSON(data []byte) error { return fill(t[:], data) }

// UnmarshalJSON checks the value as it reads it.
func (q *Quad) UnmarshalJSON(data []byte) error { return fill(q[:], data) }

func fill(vector []float32, data []byte) error {
	values, err := numbers(data, fmt.Sprintf("a list of %d", len(vector)), len(vector), len(vector))
	copy(vector, values)
	return err
}

// Length is a distance in metres, which is not negative.
type Length float32

// UnmarshalJSON checks the value as it reads it.
func (l *Length) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*float32)(l)) != nil || *l < 0 || *l > MaxCoordinate {
		return fmt.Errorf("%.60s is not a length from 0 to %.0f metres", data, MaxCoordinate)
	}
	return nil
}

// Label is optional text that names something. Empty text is refused, since
// taking it for absent would turn a script's unset variable into "everything".
type Label string

// UnmarshalJSON checks the value as it reads it.
func (l *Label) UnmarshalJSON(data []byte) error {
	if string(data) == `""` {
		return errors.New(`"" names nothing; give a name, or leave out the key`)
	}
	return json.Unmarshal(data, (*string)(l))
}

// Factor is a scale: one number, or one for each axis.
type Factor vec.Vec3

// UnmarshalJSON checks the value as it reads it.
func (f *Factor) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &f[0]) == nil {
		f[1], f[2] = f[0], f[0]
	} else if err := fill(f[:], data); err != nil {
		return err
	}
	if f[0] == 0 || f[1] == 0 || f[2] == 0 {
		return errors.New("a scale cannot be zero")
	}
	return nil
}

// Or returns an optional value, or its default.
func Or[T any](value *T, otherwise T) T {
	if value == nil {
		return otherwise
	}
	return *value
}

// Given counts the choices that a caller made.
func Given(choices ...bool) (count int) {
	for _, made := range choices {
		if made {
			count++
		}
	}
	return count
}
