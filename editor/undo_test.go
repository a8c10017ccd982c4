package editor_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/galley/galley/formats/leveldoc"
)

// handWritten has comments, odd spacing, a nested table and no last newline.
const handWritten = hills + `
# The first.
[[entity]]   # header
id=1
  model = 'props/oak.glb'  # tree
position = [ 44.0,
  9, 20 ] # up there

# A section.

[[entity]]
id = 2
position = [40, 12, 22]
[entity.light] # lamp
type = "spot"
# bright
intensity = 1_0
[entity.door]
speed = 2

[[entity]]
id = 7
model = "props/crate.glb"
rotation = [0.0, 0.7071068, 0.0, 0.7071068]
position = [46, 18]`

func spellings(t *testing.T) map[string]string {
	crlf := strings.ReplaceAll(handWritten, "\n", "\r\n")
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	if err != nil {
		t.Fatal(err)
	}
	return map[string]string{"plain": handWritten, "BOM and CRLF": "\ufeff" + crlf, "UTF-16": wide, "tail": handWritten + "\n# The end."}
}

// mutations has random params for every verb that is an undo step.
var mutations = map[string]func(r *rand.Rand, id int) string{
	"create": func(r *rand.Rand, _ int) string {
		return fmt.Sprintf(`[{"model":"props/rock.glb","position":[%d,9,%d]},{"name":"é \"%d\"\n","door":{"speed":1.5}}]`, r.IntN(64), r.IntN(64), r.Int())
	},
	"set": func(r *rand.Rand, id int) string {
		patches := []string{`"light":null`, `"light":{"type":"point","range":4}`, `"door":{"speed":7}`, `"door":null`, `"position":null`, `"model":"props/pine.glb"`, `"scale":[1,2,3]`}
		return fmt.Sprintf(`[{"id":%d,%s},{"id":%[1]d,"name":"n%[3]d"}]`, id, patches[r.IntN(len(patches))], r.Int())
	},
	"delete": func(_ *rand.Rand, id int) string { return fmt.Sprintf(`[%d]`, id) },
	"transform": func(r *rand.Rand, id int) string {
		ways := []string{`"euler":[10,20,30]`, `"aim":[1,-1,0]`, `"quaternion":[0,1,0,0]`, `"turn":33`}
		return fmt.Sprintf(`{"where":{"id_range":[%d,%d]},"move":[0.5,1,0],%s}`, id, id+5, ways[r.IntN(len(ways))])
	},
	"drop": func(r *rand.Rand, _ int) string { return fmt.Sprintf(`{"where":{},"onto_models":%t}`, r.IntN(2) == 0) },
	"scatter": func(r *rand.Rand, _ int) string {
		return fmt.Sprintf(`{"entities":[{"model":"props/pine.glb"}],"count":3,"seed":%d}`, r.Int64())
	},
	"recover": func(*rand.Rand, int) string { return `{"prefer":"edits"}` },
}

func TestAudit(t *testing.T) {
	for name, text := range spellings(t) {
		t.Run(name, func(t *testing.T) {
			s, random, changed := open(t, text), rand.New(rand.NewPCG(1, uint64(len(name)))), map[string]bool{}
			verbs := s.Verbs()
			for range 8 {
				random.Shuffle(len(verbs), func(i, j int) { verbs[i], verbs[j] = verbs[j], verbs[i] })
				for _, verb := range verbs {
					if verb.Undoable {
						changed[verb.Name] = audit(s, verb.Name, random) || changed[verb.Name]
					}
				}
				s.do("save", "")
			}
			for verb := range mutations {
				if !changed[verb] {
					t.Errorf("%s never changed the level", verb)
				}
			}
			last := s.onDisk()
			s.do("undo", `{"all":true}`)
			s.do("save", "")
			if s.onDisk() != text {
				t.Errorf("undoing all gave\n%s", s.onDisk())
			}
			s.do("redo", `{"all":true}`)
			if string(s.Source()) != last {
				t.Errorf("redoing all gave\n%s", s.Source())
			}
		})
	}
}

// audit makes one random edit, and checks both the bytes and what queries see across undo and redo.
func audit(s *session, verb string, random *rand.Rand) (changed bool) {
	if mutations[verb] == nil {
		s.t.Fatalf("the audit has no params for %s", verb)
	}
	if verb == "recover" {
		earlier := s.another()
		earlier.do("create", mutations["create"](random, 0))
		s.check(earlier.Close())
	}
	const everything = `{"area":{"center":[0,0],"radius":1000},"limit":1000}`
	entities := first[group](s, "query", everything).Entities
	before, seenBefore := s.Source(), s.do("query", everything)
	s.do(verb, mutations[verb](random, entities[random.IntN(min(len(entities), 4))].ID))
	after, seenAfter := s.Source(), s.do("query", everything)
	if bytes.Equal(before, after) {
		return false
	}
	s.do("undo", "")
	if !bytes.Equal(s.Source(), before) || s.do("query", everything) != seenBefore {
		s.t.Fatalf("undo of %s gave\n%s\nwant\n%s", verb, s.Source(), before)
	}
	s.do("redo", "")
	if !bytes.Equal(s.Source(), after) || s.do("query", everything) != seenAfter {
		s.t.Fatalf("redo of %s gave\n%s\nwant\n%s", verb, s.Source(), after)
	}
	schema, _ := leveldoc.ParseSchema([]byte(strings.ReplaceAll(components, "components.", "")))
	_, err := leveldoc.Parse(after, schema)
	s.check(err)
	return true
}

func TestAnEditTouchesOnlyItsOwnLine(t *testing.T) {
	for name, text := range spellings(t) {
		if name == "UTF-16" {
			continue
		}
		s := open(t, text)
		s.do("set", `{"id":1,"model":"assets/Props/Pine.glb"}`)
		s.do("save", "")
		if s.onDisk() != strings.Replace(text, `'props/oak.glb'`, `"props/pine.glb"`, 1) {
			t.Errorf("%s: got\n%s", name, s.onDisk())
		}
	}
}

func TestABadRequestChangesNothing(t *testing.T) {
	s := open(t, handWritten)
	s.do("set", `{"id":2,"door":{"leads_to":7}}`)
	tree := `"entities":[{"model":"props/oak.glb"}]`
	for _, bad := range [][3]string{
		{"craete", ``, `did you mean "create"`},
		{"create", `[{"name":"fine"},{"model":"props/oka.glb"}]`, `items[1]: `},
		{"create", `{"model":"props/oka.glb"}`, `props/oak.glb`},
		{"create", `{"model":"oak"}`, `did you mean "props/oak.glb"`},
		{"create", `{"model":"palette.png"}`, `is a texture, not a model`},
		{"create", `{"door":{"skin":"props/oak.glb"}}`, `is a model, not a texture`},
		{"create", `{"positon":[1,2]}`, `did you mean "position"`},
		{"create", `{"position":[1,2,3,4]}`, `must be [x, y, z]`},
		{"create", `{"position":[1e39,2]}`, `must be a number`},
		{"create", `{"position":[null,2]}`, `must be a number`},
		{"create", `{"position":[[[[1]]],2]}`, `no component holds`},
		{"create", `{"id":1}`, `already an entity 1`},
		{"create", `{"owner":2}`, `the level has 1`},
		{"create", `{"aim":[0,0,0]}`, `no direction`},
		{"create", `{"aim":[0,0,1],"rotation":[0,0,0]}`, `only one of`},
		{"create", `{"door":{"leads_to":99}}`, `would not exist`},
		{"create", `[null]`, `an item is an object`},
		{"create", `"tree"`, `give a list`},
		{"set", `{"id":1,"lihgt":null}`, `did you mean "light"`},
		{"set", `{"name":"all?"}`, `either "id" or "where"`},
		{"set", `{"where":{"nmae":"x"},"scale":2}`, `did you mean "name"`},
		{"delete", `[1,1]`, `no entity 1`},
		{"delete", `[1,7]`, `door.leads_to of entity 2`},
		{"delete", ``, `either "id" or "where"`},
		{"delete", `{"items":[1],"where":{}}`, `no other keys`},
		{"delete", `{"where":{"area":{"center":[1,2]}}}`, `an area is one of`},
		{"transform", `{"id":1,"euler":[1,2]}`, `not a list of 3`},
		{"transform", `{"id":1,"scale":0}`, `cannot be zero`},
		{"transform", `{"id":1,"quaternion":[0,0,0,0]}`, `cannot be zero`},
		{"transform", `{"id":1,"move":[999999,0,0]}`, `must be a number`},
		{"transform", `{"id":"1"}`, `it takes integer`},
		{"scatter", `{` + tree + `}`, `"count" is missing`},
		{"scatter", `{` + tree + `,"count":-1}`, `it takes integer`},
		{"scatter", `{` + tree + `,"count":100001}`, `at most 100000`},
		{"scatter", `[{` + tree + `,"count":60000},{` + tree + `,"count":60000}]`, `at most 100000`},
		{"scatter", `{` + tree + `,"count":500,"area":{"center":[44,20],"radius":5}}`, `too near each other`},
		{"scatter", `{` + tree + `,"count":1,"area":{"center":[-44,20],"radius":5}}`, `outside the terrain`},
		{"heights", `{"step":0.001}`, `longer step`},
		{"raycast", `{"pixel":[1,1]}`, `there has been none`},
		{"undo", `{"steps":2}`, `cannot undo 2 of 1`},
		{"redo", ``, `cannot redo`},
		{"screenshot", `[` + strings.Repeat(`{},`, 16) + `{}]`, `at most 16`},
		{"create", `[` + strings.Repeat(`{},`, 10000) + `{}]`, `at most 10000 items`},
	} {
		s.refuse(bad[0], bad[1], bad[2])
	}
	s.expect("status", "", `"undo":1`)
	s.expect("create", `{"owner":1.0}`, `"id":8`)
}

func FuzzCall(f *testing.F) {
	random := rand.New(rand.NewPCG(1, 2))
	for verb, params := range mutations {
		f.Add(verb, params(random, 1))
	}
	f.Add("raycast", `{"origin":[44,30,20],"to":[40,22],"ignore":[7]}`)
	f.Add("find_clear", `{"radius":3,"count":2,"exclude":[{"polygon":[[0,0],[9,0],[0,9]]}]}`)
	f.Add("heights", `[[1,2],{"area":{"path":[[1,2],[30,40]],"width":3},"step":4}]`)
	f.Add("query", `{"near":[1,2],"has":["light"],"name":"*a","area":{"min":[0,0,0],"max":[50,50,50]},"touching":true}`)
	f.Add("camera", `{"frame":{"ids":[1]},"yaw":30,"fov":20}`)
	s := open(f, handWritten)
	f.Fuzz(func(t *testing.T, verb, params string) {
		if verb == "save" || verb == "rebuild" || verb == "reload" || verb == "screenshot" {
			return
		}
		if answer, err := s.Call(t.Context(), verb, json.RawMessage(params)); err == nil && !json.Valid(answer.Result) {
			t.Errorf("the result is %s", answer.Result)
		}
		if _, err := s.Call(t.Context(), "undo", json.RawMessage(`{"all":true}`)); err != nil || string(s.Source()) != handWritten {
			t.Errorf("undo: %v\n%s", err, s.Source())
		}
	})
}
