package gltf

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	json "github.com/goccy/go-json"

	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/internal/textfile"
)

// These bound the memory that a few bytes of JSON each can claim.
const (
	maxValues  = 1 << 23
	maxObjects = 1 << 21
)

const (
	glbMagic      = "glTF"
	glbHeaderSize = 12
	chunkJSON     = "JSON"
	chunkBinary   = "BIN\x00"
)

var errVersion1 = problem.Problem{Message: "this is glTF 1.0, and Galley reads glTF 2.0", Fix: "export it again as glTF 2.0"}

// parse reads either container, whatever the file's extension says.
func (f *file) parse(data []byte) error {
	var text []byte
	var err error
	isBinary := bytes.HasPrefix(data, []byte(glbMagic))
	if isBinary {
		text, f.binary, err = splitGLB(data)
	} else if text, err = textfile.Decode(data); err != nil {
		err = fmt.Errorf("not a GLB file, and as glTF: %w", err)
	}
	objects := bytes.Count(text, []byte("{"))
	switch {
	case err != nil:
		return err
	case len(bytes.TrimSpace(text)) == 0:
		return errors.New("the file holds no glTF: it is empty")
	case len(text) > maxValues && bytes.Count(text, []byte(",")) > maxValues:
		return fmt.Errorf("the JSON has more than %d values", maxValues)
	case objects > maxObjects:
		return fmt.Errorf("the JSON has more than %d objects", maxObjects)
	}
	// An animation channel is five objects and a mesh a dozen, of which a third at
	// most are accessors, and as many views. Room saves growing the two longest lists.
	room := min(objects/3, 1<<18)
	f.doc.Accessors, f.doc.BufferViews = make([]accessor, 0, room), make([]bufferView, 0, room)
	if err := json.Unmarshal(text, &f.doc); err != nil {
		if isVersion1(text) {
			return errVersion1
		}
		return jsonProblem(err, text, !isBinary)
	}
	if err := f.checkVersion(); err != nil {
		return err
	}
	if err := f.doc.decodeMaterialExtensions(); err != nil {
		return err
	}
	f.doc.forgetUnset()
	f.doc.followPointers()
	return f.checkExtensions()
}

// isVersion1 reads the version alone, of JSON that is not glTF 2.0. Early
// exporters wrote it as a number.
func isVersion1(text []byte) bool {
	var head struct {
		Asset struct {
			Version json.RawMessage `json:"version"`
		} `json:"asset"`
	}
	return json.Unmarshal(text, &head) == nil && bytes.HasPrefix(bytes.TrimPrefix(head.Asset.Version, []byte(`"`)), []byte("1"))
}

func splitGLB(data []byte) (text, bin []byte, err error) {
	if len(data) < glbHeaderSize {
		return nil, nil, errors.New("the GLB file is cut short, inside its header")
	}
	switch version := binary.LittleEndian.Uint32(data[4:]); version {
	case 1:
		return nil, nil, errVersion1
	case 2:
	default:
		return nil, nil, fmt.Errorf("the GLB container has version %d, and Galley reads version 2", version)
	}
	// Exporters get the total length wrong, so only the chunks' own are trusted.
	for rest := data[glbHeaderSize:]; len(rest) >= 8 && (text == nil || bin == nil); {
		size, kind := uint64(binary.LittleEndian.Uint32(rest)), string(rest[4:8])
		rest = rest[8:]
		if size > uint64(len(rest)) {
			if kind != chunkJSON && kind != chunkBinary {
				break
			}
			return nil, nil, fmt.Errorf("the GLB file is cut short: a chunk has %d of its %d bytes", len(rest), size)
		}
		if kind == chunkJSON && text == nil {
			text = rest[:size]
		} else if kind == chunkBinary {
			bin = rest[:size]
		}
		rest = rest[size:]
	}
	if text == nil {
		return nil, nil, errors.New("the GLB file has no JSON chunk")
	}
	return bytes.TrimRight(bytes.TrimPrefix(text, []byte("\ufeff")), "\x00"), bin, nil
}

// jsonProblem words a decoder's error, with its place if the file has lines.
func jsonProblem(err error, text []byte, placed bool) error {
	report := problem.Problem{Message: "not valid JSON: " + strings.TrimPrefix(err.Error(), "json: ")}
	offset := int64(-1)
	if syntax, found := errors.AsType[*json.SyntaxError](err); found {
		offset, report.Message = syntax.Offset, report.Message+textfile.Hint(text, int(syntax.Offset))
		if strings.Contains(err.Error(), "exceeded max depth") {
			report.Message = "the JSON is nested deeper than the limit of 10000"
		}
	} else if mistyped, found := errors.AsType[*json.UnmarshalTypeError](err); found {
		offset, report.Message = mistyped.Offset, fmt.Sprintf("not valid glTF: %q cannot be a JSON %.40s", mistyped.Field, mistyped.Value)
		if mistyped.Field == "" {
			report.Message = "not valid glTF: the JSON is not an object"
		}
	}
	if placed && offset >= 0 {
		before := text[:min(offset, int64(len(text)))]
		report.Line, report.Column = 1+bytes.Count(before, []byte("\n")), max(len(before)-1-bytes.LastIndexByte(before, '\n'), 1)
	}
	return report
}

func (f *file) checkVersion() error {
	version, least := f.doc.Asset.Version, f.doc.Asset.MinVersion
	major, _, _ := strings.Cut(version, ".")
	switch {
	case version == "":
		return errors.New(`not a glTF file: it has no "asset" with a "version"`)
	case major == "1":
		return errVersion1
	case major != "2":
		return fmt.Errorf("this is glTF %.20q, and Galley reads glTF 2.0", version)
	case least != "" && least != "2.0":
		return fmt.Errorf("the file needs glTF %.20q or later, and Galley reads glTF 2.0", least)
	}
	return nil
}

var supportedExtensions = []string{
	"EXT_mesh_gpu_instancing",
	"EXT_meshopt_compression",
	"EXT_texture_webp",
	"KHR_animation_pointer",
	dracoExtension,
	"KHR_lights_punctual",
	"KHR_materials_emissive_strength",
	"KHR_materials_pbrSpecularGlossiness",
	"KHR_materials_unlit",
	"KHR_materials_variants",
	"KHR_mesh_quantization",
	"KHR_meshopt_compression",
	"KHR_node_visibility",
	"KHR_texture_basisu",
	"KHR_texture_transform",
	"MSFT_texture_dds",
	"KHR_xmp_json_ld",
}

func (f *file) checkExtensions() error {
	var refused problem.List
	for i, name := range slices.Concat(f.doc.ExtensionsRequired, f.doc.ExtensionsUsed) {
		switch {
		case slices.Contains(supportedExtensions, name) || isPropertyExtension(name):
		case strings.HasPrefix(name, "KHR_materials_") || i >= len(f.doc.ExtensionsRequired):
			f.warn(codes.UnknownExtension, fmt.Sprintf("extension %.80q is not supported, and what it adds is dropped", name), "")
		default:
			refused = append(refused, problem.Problem{
				Message: fmt.Sprintf("the file requires the extension %.80q, which Galley does not read", name),
				Fix:     "export it again without that extension",
			})
		}
	}
	return refused.Err()
}
