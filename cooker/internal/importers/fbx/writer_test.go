package fbx_test

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/galley/galley/cooker/settings"
)

// document builds a text file. Objects are named by their ids.
type document struct {
	header, settings     string
	objects, connections strings.Builder
}

// newDocument is in metres, at 30 frames a second.
func newDocument(settings ...string) *document {
	return &document{settings: properties(append(settings, "UnitScaleFactor 100", "TimeMode 6")...)}
}

// properties takes each as a name and a value, as in "Lcl_Rotation 0,90,0". An underscore after Lcl is a space.
func properties(list ...string) string {
	var text strings.Builder
	for _, p := range list {
		name, value, _ := strings.Cut(p, " ")
		fmt.Fprintf(&text, "P: %q, \"\", \"\", \"A\",%s\n", strings.Replace(name, "Lcl_", "Lcl ", 1), value)
	}
	return "Properties70:  {\n" + text.String() + "}\n"
}

func array(name, numbers string) string {
	return fmt.Sprintf("%s: *%d {\na: %s\n}\n", name, 1+strings.Count(numbers, ","), numbers)
}

// add takes a heading such as "Model Door Mesh", and what to connect it to, such as "7" or `7, "DiffuseColor"`.
func (d *document) add(id int, heading, to string, body ...string) *document {
	words := append(strings.Fields(heading), "", "")
	fmt.Fprintf(&d.objects, "%s: %d, \"%[1]s::%[3]s\", %q {\n%s}\n", words[0], id, words[1], words[2], strings.Join(body, ""))
	return d.connect(id, to)
}

func (d *document) connect(id int, to string) *document {
	kind := "OO"
	if strings.Contains(to, ",") {
		kind = "OP"
	}
	fmt.Fprintf(&d.connections, "C: %q,%d,%s\n", kind, id, to)
	return d
}

// triangle adds a mesh with corners at the origin, +x and +y to a node. Its id is 100 more.
func (d *document) triangle(node int, layers ...string) *document {
	return d.add(node+100, "Geometry Triangle Mesh", fmt.Sprint(node), append(layers, array("Vertices", "0,0,0,1,0,0,0,1,0"), array("PolygonVertexIndex", "0,1,-3"))...)
}

func element(kind, name, mapping, reference string, arrays ...string) string {
	return fmt.Sprintf("LayerElement%s: 0 {\nName: %q\nMappingInformationType: %q\nReferenceInformationType: %q\n%s}\n", kind, name, mapping, reference, strings.Join(arrays, ""))
}

const second = 46186158000

// take adds one of a second, whose layer has the next id.
func (d *document) take(id int, name string) *document {
	return d.add(id, "AnimationStack "+name, "0", properties(fmt.Sprint("LocalStop ", second))).add(id+1, "AnimationLayer Base", fmt.Sprint(id))
}

// keys gives one lane of a property two keys, a second apart. It takes an id and the next.
func (d *document) keys(id, layer int, to, lane, values string, more ...string) *document {
	d.add(id, "AnimationCurveNode", fmt.Sprint(layer)).connect(id, to)
	return d.add(id+1, "AnimationCurve", fmt.Sprintf(`%d, "d|%s"`, id, lane), append(more, array("KeyTime", fmt.Sprint("0,", second)), array("KeyValueFloat", values))...)
}

// attributes gives both keys flags and two slopes.
func attributes(flags int, leaving, arriving float32) string {
	numbers := fmt.Sprintf("%d,%d,218434821,0", int32(math.Float32bits(leaving)), int32(math.Float32bits(arriving)))
	return array("KeyAttrFlags", fmt.Sprint(flags)) + array("KeyAttrDataFloat", numbers) + array("KeyAttrRefCount", "2")
}

// texture connects an image's path to a property of a material, with the image if it is given.
func (d *document) texture(id int, to, path, image string, more ...string) *document {
	name := "RelativeFilename: \"" + path + "\"\n"
	d.add(id, "Texture Map", to, append(more, name)...)
	return d.add(id+1, "Video Map Clip", fmt.Sprint(id), name, fmt.Sprintf("Content: ,\n%q\n", base64.StdEncoding.EncodeToString([]byte(image))))
}

func (d *document) String() string {
	return fmt.Sprintf("; FBX 7.4.0 project file\nFBXHeaderExtension:  {\nFBXVersion: 7400\n%s}\nGlobalSettings:  {\n%s}\nObjects:  {\n%s}\nConnections:  {\n%s}\n",
		d.header, d.settings, &d.objects, &d.connections)
}

func fileOf(text string) fstest.MapFS { return fstest.MapFS{"a.fbx": {Data: []byte(text)}} }

func (d *document) cook(t *testing.T, values ...settings.Value) cooked {
	t.Helper()
	return mustCook(t, fileOf(d.String()), "a.fbx", values...)
}

// binaryWriter writes the other form.
type binaryWriter struct {
	data    []byte
	order   binary.ByteOrder
	version uint32
}

func (w *binaryWriter) putWord(at, number int) {
	if w.version < 7500 {
		w.order.PutUint32(w.data[at:], uint32(number))
	} else {
		w.order.PutUint64(w.data[at:], uint64(number))
	}
}

func encoded[T uint32 | int64 | []int32 | []float64](w *binaryWriter, value T) []byte {
	data, _ := binary.Append(nil, w.order, value)
	return data
}

func (w *binaryWriter) text(text string) []byte {
	return append(append([]byte{'S'}, encoded(w, uint32(len(text)))...), text...)
}

func (w *binaryWriter) id(id int64) []byte { return append([]byte{'L'}, encoded(w, id)...) }

func (w *binaryWriter) deflated(letter byte, count int, elements []byte) []byte {
	var stored bytes.Buffer
	stream := zlib.NewWriter(&stored)
	_, _ = stream.Write(elements)
	_ = stream.Close()
	return slices.Concat([]byte{letter}, encoded(w, []int32{int32(count), 1, int32(stored.Len())}), stored.Bytes())
}

func (w *binaryWriter) record(name string, children func(), values ...[]byte) {
	start, word := len(w.data), 4+4*int(w.version/7500)
	w.data = append(append(w.data, make([]byte, 3*word)...), byte(len(name)))
	w.data = append(append(w.data, name...), slices.Concat(values...)...)
	w.putWord(start+word, len(values))
	w.putWord(start+2*word, len(slices.Concat(values...)))
	if children != nil {
		children()
		w.data = append(w.data, make([]byte, 3*word+1)...)
	}
	if name != "" {
		w.putWord(start, len(w.data))
	}
}

// binaryTriangle is a triangle on a node named Door, in centimetres.
func binaryTriangle(version uint32, order binary.ByteOrder) []byte {
	w := &binaryWriter{data: []byte("Kaydara FBX Binary  \x00\x1a\x00"), order: order, version: version}
	if order == binary.BigEndian {
		w.data[len(w.data)-1] = 1
	}
	w.data = append(w.data, encoded(w, version)...)
	w.record("Objects", func() {
		w.record("Model", nil, w.id(1), w.text("Door\x00\x01Model"), w.text("Mesh"))
		w.record("Geometry", func() {
			w.record("Vertices", nil, w.deflated('d', 9, encoded(w, []float64{0, 0, 0, 100, 0, 0, 0, 100, 0})))
			w.record("PolygonVertexIndex", nil, w.deflated('i', 3, encoded(w, []int32{0, 1, -3})))
		}, w.id(2), w.text("Triangle\x00\x01Geometry"), w.text("Mesh"))
	})
	w.record("Connections", func() { w.record("C", nil, w.text("OO"), w.id(2), w.id(1)) })
	w.record("", nil)
	return w.data
}
