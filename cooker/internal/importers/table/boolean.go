package table

import "strings"

// readBool reads true and false. A spreadsheet spells them in capitals in its
// own language, and a declared column takes more spellings.
func readBool(cell string, separator rune, declared bool) (value, ok bool) {
	const longest = 24 // bytes of a word below, with some spaces
	if len(cell) > longest {
		return false, false
	}
	word := strings.ToLower(strings.TrimSpace(cell))
	mayBeLocal := func() bool { return declared || separator == ';' || cell == strings.ToUpper(cell) }
	switch word {
	case "true", "false":
		return word == "true", true
	case "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "sant", "sann", "sand", "tosi", "prawda", "pravda", "igaz", "doğru", "истина":
		return true, mayBeLocal()
	case "falsch", "faux", "falso", "onwaar", "falskt", "usann", "falsk", "epätosi", "fałsz", "nepravda", "hamis", "yanliş", "ложь":
		return false, mayBeLocal()
	case "yes", "y", "x", "1":
		return true, declared
	case "no", "n", "0":
		return false, declared
	}
	return false, false
}
