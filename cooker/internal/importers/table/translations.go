package table

import (
	"context"
	"io/fs"
	"regexp"
	"slices"
	"sync"

	"golang.org/x/text/language"

	"github.com/galley/galley/cooker/importer"
)

// RawSetting ships a file as it is.
const RawSetting = "raw"

// IsFlawedTranslations reports whether a file has a column for each of some locales,
// and would not cook. Godot reads such a file in spite of a stray quote, a repeated
// key or a cell under no header, so those of real games often have one.
func IsFlawedTranslations(data []byte) bool {
	text, err := plainText(data)
	if err != nil {
		return false
	}
	separator, start := findHeader(text)
	header, err := newRowReader(text, separator, start).next()
	if err != nil || !namesLocales(&header) {
		return false
	}
	nothing := func(importer.Input) ([]byte, error) { return nil, fs.ErrNotExist }
	job, err := Importer{}.Probe(context.Background(), &importer.Source{Data: data, Inputs: nothing})
	if err == nil {
		_, err = job.Cook(context.Background())
	}
	return err != nil
}

// namesLocales reports whether each column after the keys is named by a locale, apart
// from those that Godot keeps for notes, contexts and plurals.
func namesLocales(header *row) bool {
	var names []string
	for field := 1; field < len(header.ends); field++ {
		if name := header.cell(field); name != "" && name[0] != '_' && name[0] != '?' {
			names = append(names, name)
		}
	}
	return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return !isLocale(name) })
}

// localeShape has two letters for the language, since most words of three are the code
// of one. Filipino is the only one with three that games commonly have.
var localeShape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([a-zA-Z]{2}|fil)([-_]\w+)*$`) })

func isLocale(name string) bool {
	_, err := language.Parse(name)
	return err == nil && localeShape().MatchString(name)
}
