package draco_test

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/galley/galley/cooker/internal/geometry/draco"
	"github.com/galley/galley/formats/blob"
)

// stream is a line that testdata/streams.cjs prints.
type stream struct {
	Name   string
	Source []byte
	Want   map[string]string
}

func readStreams(t testing.TB, lines io.Reader) (streams []stream) {
	t.Helper()
	for decoder := json.NewDecoder(lines); decoder.More(); {
		var s stream
		if err := decoder.Decode(&s); err != nil {
			t.Fatal(err)
		}
		streams = append(streams, s)
	}
	if len(streams) == 0 {
		t.Fatal("no streams")
	}
	return streams
}

func samples(t testing.TB) []stream {
	t.Helper()
	lines, err := os.ReadFile("testdata/samples.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	return readStreams(t, strings.NewReader(string(lines)))
}

var errSpent = errors.New("past the allowance")

func upTo(left int64) draco.Allowance {
	return func(count, size int) error {
		left -= int64(count) * int64(size)
		if left < 0 {
			return errSpent
		}
		return nil
	}
}

func (s stream) check(t *testing.T) {
	t.Helper()
	mesh, err := draco.Decode(s.Source, upTo(1<<32))
	if (err == nil) != (s.Want != nil) {
		t.Errorf("%s: got the error %v, and Google's decoder gives %v", s.Name, err, s.Want)
	}
	if err != nil {
		return
	}
	digest := func(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data))[:16] }
	got := map[string]string{"indices": digest(blob.Bytes(mesh.Indices))}
	for _, a := range mesh.Attributes {
		got[fmt.Sprint(a.ID, a.Type, a.Components, a.Normalized)] = digest(blob.Bytes(a.Values))
	}
	if !maps.Equal(got, s.Want) {
		t.Errorf("%s:\n got %v\nwant %v", s.Name, got, s.Want)
	}
}

func TestSamplesMatchGooglesDecoder(t *testing.T) {
	for _, s := range samples(t) {
		s.check(t)
	}
}

func TestEveryPrefixIsRefused(t *testing.T) {
	for _, s := range samples(t) {
		for length := range len(s.Source) {
			if _, err := draco.Decode(s.Source[:length], upTo(1<<24)); err == nil || !strings.Contains(err.Error(), "ends too early") {
				t.Fatalf("%s, cut to %d bytes: %v", s.Name, length, err)
			}
		}
	}
}

// spell makes a stream of varints, which below 128 are single bytes.
func spell(numbers ...uint64) []byte {
	data := []byte("DRACO")
	for _, number := range numbers {
		data = binary.AppendUvarint(data, number)
	}
	return data
}

func list(numbers ...uint64) []byte {
	return spell(slices.Concat([]uint64{2, 2, 1, 0, 0, 0}, numbers)...)
}

func edgebreaker(numbers ...uint64) []byte {
	return spell(slices.Concat([]uint64{2, 2, 1, 1, 0, 0}, numbers)...)
}

func TestErrorsNameTheCause(t *testing.T) {
	for want, source := range map[string][]byte{
		`does not start with "DRACO"`:       []byte("glTF and more"),
		"version 2.1":                       spell(2, 1, 1, 1, 0, 0),
		"version 2.2, and Galley reads 2.3": spell(2, 2, 0, 1, 0, 0),
		"kind 1 in coding 7":                spell(2, 2, 1, 7, 0, 0),
		"Edgebreaker coding 1":              edgebreaker(1),
		"33554433 triangles are past":       edgebreaker(0, 3, draco.MaxTriangles+1, 0, 1, 0),
		"100663297 points are past":         list(1, draco.MaxPoints+1),
		"more attributes than":              list(0, 0, 1, 1, draco.MaxAttributes+1),
		"has 17 components":                 list(0, 0, 1, 1, 1, 0, 9, draco.MaxComponents+1, 0, 0),
		"129 components, and the limit":     spell(slices.Concat([]uint64{2, 3, 0, 1, 0, 0, 0, 0, 0, 0, 1, 129}, slices.Repeat([]uint64{0, 9, 1, 0, 0}, 129))...),
		"type of number 10":                 list(0, 0, 1, 1, 1, 0, 10, 3, 0, 0),
		"a point that does not exist":       list(1, 3, 1, 0, 1, 3),
		"vertices disagree":                 edgebreaker(0, 4, 1, 0, 1, 0),
		"do not fit together":               edgebreaker(0, 3, 1, 0, 1, 0, 0, 1, 0, 1, 1, 0),
		"frequencies does not add up":       list(1, 3, 0, 1, 1, 1, 4),
		"does not suit its type":            list(0, 0, 1, 1, 1, 0, 9, 3, 0, 0, 1),
		"surface, and there is none":        list(0, 0, 1, 1, 1, 0, 9, 3, 0, 0, 2, 1, 1, 1),
		"a number has more than 32 bi":      list(0, 0, 1, 1, 1, 0, 9, 3, 0, 0, 2, 0, 1, 0, 5),
	} {
		if _, err := draco.Decode(source, upTo(1<<20)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestCountsAreAllowedBeforeMemoryIsTaken(t *testing.T) {
	for name, source := range map[string][]byte{
		"list":        list(draco.MaxTriangles, 3, 0),
		"Edgebreaker": edgebreaker(2, 3, draco.MaxTriangles, 0, draco.MaxTriangles, 0),
		"points":      list(0, draco.MaxPoints, 1, 1, 1, 0, 9, 3, 0, 0, 2),
	} {
		if _, err := draco.Decode(source, upTo(1<<20)); !errors.Is(err, errSpent) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// checkSound fails if a mesh is not safe to use. Damage need not be noticed: a stream has no checksum.
func checkSound(t *testing.T, source []byte) {
	t.Helper()
	mesh, err := draco.Decode(source, upTo(1<<22))
	if err != nil {
		return
	}
	if len(mesh.Indices)%3 != 0 || len(mesh.Indices) > 0 && int(slices.Max(mesh.Indices)) >= mesh.Points {
		t.Fatalf("the indices are not triangles of %d points", mesh.Points)
	}
	for _, a := range mesh.Attributes {
		if len(a.Values) != a.Components*mesh.Points {
			t.Fatalf("attribute %d has %d values for %d points", a.ID, len(a.Values), mesh.Points)
		}
	}
}

func TestDamageGivesAnErrorOrASoundMesh(t *testing.T) {
	for _, s := range samples(t) {
		for at := range s.Source {
			source := slices.Clone(s.Source)
			source[at] ^= 1 << (at % 8)
			checkSound(t, source)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, s := range samples(f) {
		f.Add(s.Source)
	}
	f.Fuzz(checkSound)
}
