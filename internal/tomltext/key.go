package tomltext

import (
	"strings"
	"unicode"
)

// IsBareKey reports whether a key may be written without quotes.
func IsBareKey(key string) bool {
	return key != "" && !strings.ContainsFunc(key, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-'
	})
}
