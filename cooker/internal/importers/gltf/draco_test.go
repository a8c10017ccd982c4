package gltf_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/galley/galley/formats/blob"
)

// These start a Draco stream of the sign's three points, with its triangle or with none.
const (
	dracoTriangle = "DRACO\x02\x02\x01\x00\x00\x00" + "\x01\x03\x01\x00\x01\x02"
	dracoCloud    = "DRACO\x02\x03\x00\x00\x00\x00" + "\x03\x00\x00\x00"
)

// paint is a colour for each of the sign's points, and how Draco describes it.
type paint struct {
	numberType, normalized byte
	data                   []byte
}

var (
	byteColors  = paint{2, 1, []byte{255, 0, 51, 0, 102, 0, 0, 0, 255}}
	floatColors = paint{9, 0, blob.Bytes([]float32{1, 0, 0.2, 0, 0.4, 0, 0, 0, 1})}
)

// withView is the sign with a colour accessor, and with data in a third buffer view.
func withView(t *testing.T, data []byte, pairs ...string) string {
	t.Helper()
	return changed(t, slices.Concat([]string{
		`"POSITION":0`, `"POSITION":0,"COLOR_0":2`,
		`"SCALAR"}`, `"SCALAR"},{"componentType":5121,"normalized":true,"count":3,"type":"VEC3"}`,
		`"byteLength":4}`, fmt.Sprintf(`"byteLength":4},{"buffer":1,"byteLength":%d}`, len(data)),
		`"byteLength":40}`, `"byteLength":40},{"uri":"data:;base64,` + base64.StdEncoding.EncodeToString(data) + `"}`,
	}, pairs)...)
}

const dracoObject = `"extensions":{"KHR_draco_mesh_compression":{"bufferView":2,"attributes":{"POSITION":7,"COLOR_0":4}}}`

func dracoSign(t *testing.T, start string, colors paint, pairs ...string) string {
	t.Helper()
	attributes := []byte{1, 2, 0, 9, 3, 0, 7, 2, colors.numberType, 3, colors.normalized, 4, 0, 0}
	return withView(t, slices.Concat([]byte(start), attributes, signData[:36], colors.data), slices.Concat([]string{
		`"bufferView":0,`, "",
		`"bufferView":1,`, "",
		`"material":0`, `"material":0,` + dracoObject,
		`"scenes"`, `"extensionsRequired":["KHR_draco_mesh_compression"],"scenes"`,
	}, pairs)...)
}

func TestDracoCooksAsThePlainFileDoes(t *testing.T) {
	plain := func(pairs ...string) string {
		return withView(t, byteColors.data, append(pairs, `"normalized"`, `"bufferView":2,"normalized"`)...)
	}
	const asFloats, asBytes = `5126`, `5121,"normalized":true`
	const optional, required = `"extensionsUsed"`, `"extensionsRequired"`
	const mesh = `{"attributes":{"POSITION":0,"COLOR_0":2},"indices":1`
	wholeFloats := paint{9, 0, blob.Bytes([]float32{254.9, 0, 51.1, 0, 102, 0, 0, 0, 255})}
	for name, pair := range map[string][2]string{
		"required":             {plain(), dracoSign(t, dracoTriangle, byteColors)},
		"not said to be":       {plain(), dracoSign(t, dracoTriangle, byteColors, required, optional)},
		"strip":                {plain(), dracoSign(t, dracoTriangle, byteColors, `"indices":1`, `"mode":5`)},
		"stale counts":         {plain(), dracoSign(t, dracoTriangle, byteColors, `"count":3`, `"count":2`, `"count":3`, `"count":9`)},
		"floats":               {plain(), dracoSign(t, dracoTriangle, floatColors, asBytes, asFloats)},
		"bytes read as floats": {plain(), dracoSign(t, dracoTriangle, byteColors, asBytes, asFloats)},
		"bytes kept as floats": {plain(), dracoSign(t, dracoTriangle, wholeFloats)},
		"floats read as bytes": {plain(), dracoSign(t, dracoTriangle, paint{9, 1, floatColors.data})},
		"a plain copy":         {plain(), plain(`"material":0`, `"material":0,`+dracoObject)},
		"point cloud":          {plain(`"indices":1`, `"mode":0`), dracoSign(t, dracoCloud, byteColors, `"indices":1`, `"mode":0`)},
		"shared stream": {
			plain(`"primitives":[`, `"primitives":[`+mesh+`},`),
			dracoSign(t, dracoTriangle, byteColors, `"primitives":[`, `"primitives":[`+mesh+`,`+dracoObject+`},`),
		},
	} {
		want, err := cookSign(pair[0])
		if err != nil {
			t.Fatal(name, err)
		}
		got, err := cookSign(pair[1])
		if err != nil || !bytes.Equal(got.Data, want.Data) || got.Warnings != nil {
			t.Errorf("%s: %v, with warnings %v", name, err, got.Warnings)
		}
	}
}

func TestDracoErrorsNameTheCause(t *testing.T) {
	const huge = "DRACO\x02\x02\x01\x00\x00\x00" + "\x80\x80\x80\x0f\x03\x00"
	for want, text := range map[string]string{
		"mesh 0: buffer view 2: Draco compression: the compressed data ends too early": dracoSign(t, dracoTriangle, paint{2, 1, nil}),

		"POSITION: the Draco data has no attribute 8": dracoSign(t, dracoTriangle, byteColors, `"POSITION":7`, `"POSITION":8`),
		`"VEC2", and the Draco data has 3 components`: dracoSign(t, dracoTriangle, byteColors, "VEC3", "VEC2"),
		"buffer view 5 does not exist":                dracoSign(t, dracoTriangle, byteColors, `"bufferView":2`, `"bufferView":5`),
		"decodes to more than 128 MiB":                dracoSign(t, huge, byteColors),
	} {
		if _, err := cookSign(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
