package tomldoc

import (
	"regexp"
	"strings"

	"github.com/galley/galley/internal/textfile"
)

// hint explains a syntax error at an offset, for the end of the parser's
// message, if a common slip is on that line.
func hint(text []byte, offset int) string {
	line := textfile.LineAt(text, offset)
	if unseen := textfile.Hint(text, offset); unseen != "" {
		return unseen
	}
	if strings.Contains(strings.TrimSuffix(line, "\r"), "\r") {
		return "; save the file with LF or CRLF line ends"
	}
	code := regexp.MustCompile(`"[^"]*"|'[^']*'|#.*|\b(true|false)\b`).ReplaceAllString(line, `""`)
	for _, slip := range [...]struct{ pattern, hint string }{
		{`(?i)=\s*(true|false)\b`, "; write true and false in lower case"},
		{`=\s*-?\d+,\d`, "; decimals take a point"},
		{`[=,\[]\s*-?\.\d`, "; write a digit before the point"},
		{`=\s*(\pL|\d+ ?\pL\pL)`, "; put text in quotes"},
	} {
		if regexp.MustCompile(slip.pattern).MatchString(code) {
			return slip.hint
		}
	}
	if strings.Contains(line, `\`) {
		return "; write paths with forward slashes"
	}
	return ""
}
