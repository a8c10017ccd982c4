package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/galley/galley/cooker"
	"github.com/galley/galley/cooker/internal/geometry/mesh/meshtest"
	"github.com/galley/galley/internal/layout"
	"github.com/galley/galley/runtime/game"
)

// galleyCases time the galley command. Screenshots need a Vulkan driver, and on a software one are mostly its time.
var galleyCases = []scaleCase{
	{"entities in galley", 100_000, func(project string, size int) ([]string, error) {
		err := cmp.Or(copySamples(project), writeSource(project, game.DefaultLevel, generateBattlefield(size)), writeSource(project, "tables/units.csv", []byte(freeUnits)))
		return append(gameCommands(""), editCommands("")...), cmp.Or(err, writeEditScripts(project, size))
	}},
	{"triangles in galley", 5_000_000, func(project string, size int) ([]string, error) {
		var text bytes.Buffer
		err := cmp.Or(meshtest.WriteOBJ(&text, meshtest.Scan(size)), writeSource(project, "scan.obj", text.Bytes()),
			writeSource(project, "a.level.toml", []byte("[[entity]]\nid = 1\nmodel = \"scan.obj\"\n")),
			writeScript(project, "raycast", `raycast {"origin":[0,100,0],"direction":[0,-1,0]}`))
		return []string{"build", "galley view scan.obj --screenshot a.png", "galley view a.level.toml --screenshot a.png", "galley edit a.level.toml < raycast"}, err
	}},
	{"texels in galley", 8192 * 8192, func(project string, size int) ([]string, error) {
		err := cmp.Or(copySamples(project), writeSource(project, "palette.png", generatePicture(int(math.Sqrt(float64(size))))))
		return []string{"build", "galley view palette.png --screenshot a.png", "galley play --screenshot a.png"}, err
	}},
	{"mods in galley", 256, func(project string, size int) ([]string, error) {
		const stack = " --mods mods"
		return append(gameCommands(stack), editCommands(stack)[:2]...), cmp.Or(copySamples(project), writeGameMods(project, size), writeEditScripts(project, size))
	}},
}

// line reads the arguments of cook, or else "galley ARG...", with "< NAME" for a script of the project as its input.
func (h *harness) line(project, line string) (*exec.Cmd, error) {
	line, script, scripted := strings.Cut(line, " < ")
	args, isGalley := strings.CutPrefix(line, "galley ")
	if !isGalley {
		return h.cook(project, strings.Fields(line)...)
	}
	command, err := h.command("galley", project, strings.Fields(args)...)
	if err != nil {
		return nil, err
	}
	command.Env = append(command.Env, "XDG_STATE_HOME="+filepath.Join(project, "state"))
	if scripted {
		var text []byte
		text, err = os.ReadFile(filepath.Join(project, script+".jsonl"))
		command.Stdin = bytes.NewReader(text)
	}
	return command, err
}

func gameCommands(stack string) []string {
	commands := []string{"build"}
	for _, args := range []string{
		"play --headless --ticks 0", "play --headless --ticks 900 --save a.save", "play --headless --load a.save --ticks 901",
		"play --headless --ticks 900 --record a.replay", "replay a.replay", "probe --units 1000",
		"play --screenshot a.png", "view " + game.DefaultLevel + " --screenshot a.png",
	} {
		commands = append(commands, "galley "+args+stack)
	}
	return commands
}

// editScripts are each a session, so each time includes opening the level. # is a tenth of its entities.
var editScripts = [][]string{
	{"status", `status {}`},
	{"queries", `query {"near":[50,50]}`, `query {"type":"wood"}`, `raycast {"origin":[0,9,0],"direction":[1,-0.01,1]}`, `heights {}`, `find_clear {"radius":4}`},
	{"create-save", `create {"model":"props/rock.glb","position":[9,9]}`, `save {}`},
	{"scatter-undo", `scatter {"count":#,"entities":[{"model":"props/crate.glb"}]}`, `undo {}`},
	{"set-undo", `set {"where":{},"name":"a"}`, `undo {}`},
	{"drop-undo", `drop {"where":{"model":"props/rock.glb"},"onto_models":true}`, `undo {"all":true}`},
	{"delete-undo", `delete {"where":{}}`, `undo {}`},
	{"transform-save", `transform {"where":{},"turn":10}`, `save {}`},
}

func editCommands(stack string) (commands []string) {
	for _, script := range editScripts {
		commands = append(commands, "galley edit "+game.DefaultLevel+stack+" < "+script[0])
	}
	return commands
}

func writeEditScripts(project string, size int) (err error) {
	for _, script := range editScripts {
		calls := strings.ReplaceAll(strings.Join(script[1:], "\n"), "#", fmt.Sprint(size/10))
		err = cmp.Or(err, writeScript(project, script[0], calls))
	}
	return err
}

// writeScript makes requests of lines that each have a verb and its params.
func writeScript(project, name, calls string) error {
	var text []byte
	for call := range strings.SplitSeq(calls, "\n") {
		verb, params, _ := strings.Cut(call, " ")
		text = fmt.Appendf(text, `{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`+"\n", verb, params)
	}
	return os.WriteFile(filepath.Join(project, name+".jsonl"), text, 0o666)
}

func copySamples(project string) error {
	root, err := layout.FindRoot(".")
	if err != nil {
		return err
	}
	return os.CopyFS(filepath.Join(project, layout.AssetsName), os.DirFS(filepath.Join(root, layout.AssetsName)))
}

// freeUnits use no supply, so that players with large armies go on training.
const freeUnits = `name,model,gold,time,health,damage,range,reload,speed,radius,sight,carry
worker,units/worker.glb,50,10,40,4,0.3,1,3,0.3,8,10
soldier,units/soldier.glb,70,14,120,13,0.4,1,3,0.4,9,
archer,units/archer.glb,50,14,60,12,6.5,1.2,3,0.35,11,
`

// generateBattlefield makes two bases in opposite corners, and between them an
// entity to each ten square metres: half trees, one in fifty a soldier, and the rest rocks.
func generateBattlefield(entities int) []byte {
	const baseSide = 40
	side, id, random := int(math.Sqrt(10*float64(entities))), 0, rand.New(rand.NewPCG(1, 2))
	text := fmt.Appendf(nil, "[terrain]\nsize = [%d, %[1]d]\nheight = 4\nnoise = { seed = 1 }\n"+
		`ground = [{ name = "grass", below = 2 }, { name = "meadow" }]`+"\n[[player]]\nstart = [20, 20]\n[[player]]\n", side)
	add := func(x, z int, keys string) {
		id++
		text = fmt.Appendf(text, "\n[[entity]]\nid = %d\n%s\nposition = [%d.5, %d.5]\nrotation = [0, %d, 0]\n", id, keys, x, z, random.IntN(360))
	}
	for player, middle := range []int{baseSide / 2, side - baseSide/2} {
		owner := fmt.Sprintf("\nowner = %d", player+1)
		add(middle, middle, `building = "hall"`+owner)
		add(middle-9, middle, `deposit = "gold"`)
		for i := range 5 {
			add(middle+i, middle+6, `unit = "worker"`+owner)
			add(middle+2*i, middle-9, `deposit = "wood"`)
		}
	}
	for _, cell := range random.Perm(side * side) {
		switch x, z := cell%side, cell/side; {
		case id == entities || max(x, z) < baseSide || min(x, z) > side-baseSide:
		case id%50 == 1:
			add(x, z, fmt.Sprintf("unit = \"soldier\"\nowner = %d", 1+(x+z)/side))
		case id%2 == 0:
			add(x, z, `deposit = "wood"`)
		default:
			add(x, z, `model = "props/rock.glb"`)
		}
	}
	return text
}

// writeGameMods packs mods that each change a figure, add a unit and replace the palette.
func writeGameMods(project string, count int) error {
	_, err := cooker.Build(context.Background(), cooker.Options{Dir: project})
	palette := generatePicture(64)
	for i := 0; i < count && err == nil; i++ {
		id := fmt.Sprint("mod", i)
		dir := filepath.Join(project, "sources", id)
		units := fmt.Appendf(nil, "name,health,time,speed,radius,sight\nsoldier,%d,,,,\n%s,10,1,1,0.3,5\n", 121+i, id)
		config := fmt.Appendf(nil, "mod = { id = %q, version = \"1.0.0\", base = [\"../../build/desktop\"] }\n", id)
		err = cmp.Or(writeSource(dir, "tables/units.csv", units), writeSource(dir, "palette.png", palette), os.WriteFile(filepath.Join(dir, layout.ConfigName), config, 0o666))
		if err == nil {
			_, err = cooker.Pack(context.Background(), cooker.Options{Dir: dir}, cooker.PackOptions{File: filepath.Join(project, "mods", id+".pak")})
		}
	}
	return err
}
