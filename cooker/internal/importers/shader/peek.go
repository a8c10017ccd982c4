package shader

import (
	"io"
	"regexp"
	"sync"

	"github.com/galley/galley/cooker/internal/shipping"
	"github.com/galley/galley/internal/textfile"
)

// foreignSyntax matches what only another engine's preprocessor reads: the
// directives of Bevy's naga_oil, and the imports of WESL.
var foreignSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\s*(#\s*(import|define_import_path|ifdef|ifndef|if)\b|import\s+\w+::)|#\{\w+\}`)
})

// Peek tells a shader that another engine composes at run time from one to cook.
func Peek(file *io.SectionReader) shipping.Peek {
	data, err := io.ReadAll(io.LimitReader(file, maxSize))
	if err == nil {
		data, err = textfile.Decode(data)
	}
	if err != nil || !foreignSyntax().Match(data) {
		return shipping.Peek{}
	}
	// Branches of an #ifdef may leave brackets open, which is a fault here.
	text, fault := withoutComments(string(data))
	if fault != nil {
		text = string(data)
	}
	return shipping.Peek{Foreign: foreignSyntax().MatchString(text) && !ownInclude().MatchString(text)}
}

var ownInclude = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\s*#\s*include\s*"`) })
