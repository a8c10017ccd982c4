package obj

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/problem"
)

// definition is one material of an MTL file, not yet interpreted, so that a
// fault in one that nothing uses is no error.
type definition struct {
	library    string
	habits     *habits
	statements []statement
}

type statement struct {
	keyword, argument string
	line              int
}

// loadMaterials makes f.materials of the named ones, given the arguments of "mtllib".
func (f *file) loadMaterials(arguments, used []string) error {
	definitions, complete := map[string]*definition{}, true
	for _, argument := range arguments {
		for _, name := range libraryNames(argument) {
			err := f.readLibrary(name, definitions)
			if errors.Is(err, fs.ErrNotExist) {
				f.warnings.Add(codes.MissingMaterial, "a material library is missing, so its materials are plain white", strconv.Quote(name))
				complete = false
			} else if err != nil {
				return fmt.Errorf("material library %q: %w", name, err)
			}
		}
	}
	f.painter.Materials = used
	for _, name := range used {
		found := definitions[name]
		if found == nil {
			found = &definition{habits: new(habits)}
			// Blender gives faces with no material one of the last two names.
			if complete && name != "" && name != "(null)" && name != "None" {
				f.warnings.Add(codes.MissingMaterial, "materials that no library defines are plain white", strconv.Quote(name))
			}
		}
		material, err := f.interpret(f.cookedName(name), found)
		if err != nil {
			return problem.Problem{Message: fmt.Sprintf("material library %q: %v", found.library, err)}
		}
		f.materials = append(f.materials, material)
	}
	return nil
}

var libraryName = regexp.MustCompile(`(?i)"[^"]+"|\S.*?(?:\.mtl(?: |$)|$)`)

// libraryNames splits a list of file names, which may themselves hold spaces.
func libraryNames(argument string) []string {
	names := libraryName.FindAllString(argument, -1)
	for i, name := range names {
		names[i] = unquoted(strings.TrimSpace(name))
	}
	return names
}

// relativePath returns a file name with forward slashes. An absolute one names
// a place on the artist's machine, so only its last part is kept.
func (f *file) relativePath(name string) (string, error) {
	if !utf8.ValidString(name) {
		return "", fmt.Errorf("the file name %q is not UTF-8; save the file that holds it as UTF-8", name)
	}
	slashed := strings.ReplaceAll(name, `\`, "/")
	if strings.HasPrefix(slashed, "/") || strings.Contains(slashed, ":/") {
		f.warnings.Add(codes.AbsolutePath, "a file with an absolute path is looked for beside the file that names it", name)
		return path.Base(slashed), nil
	}
	return path.Clean(slashed), nil
}

// readLibrary adds the materials of an MTL file. The first of a name wins.
func (f *file) readLibrary(name string, definitions map[string]*definition) error {
	library, err := f.relativePath(name)
	if err != nil {
		return err
	}
	text, err := f.source.ReadText(library)
	if err != nil {
		return err
	}
	if text, err = logicalLines(text, nil); err != nil {
		return err
	}
	var all []*definition
	current, number, shown := &definition{}, 0, new(habits)
	for line := range strings.SplitSeq(string(text), "\n") {
		number++
		switch keyword, argument := cutStatement(line); {
		case strings.ContainsRune(keyword, 0):
			return fmt.Errorf("line %d is not UTF-8 text; save the file as UTF-8", number)
		case keyword == "newmtl":
			current = &definition{library: library, habits: shown}
			all = append(all, current)
			if name := plainName(argument); definitions[name] == nil {
				definitions[name] = current
			}
		case keyword != "":
			current.statements = append(current.statements, statement{keyword, argument, number})
		case all == nil:
			shown.noteComment(line)
		}
	}
	for _, d := range all {
		shown.note(d)
	}
	return nil
}
