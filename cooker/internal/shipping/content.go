package shipping

import (
	"bytes"
	"crypto/x509"
	"path"
	"regexp"
	"strings"
	"sync"
)

// MaxJudged is the size of the largest file that ByContent looks into. Keys and
// sidecars take a few KiB.
const MaxJudged = 256 << 10

// ByContent returns why a file is left out for what it holds, if it is. The
// caller gives no data for a file past MaxJudged.
func ByContent(folded string, data []byte) Reason {
	if holdsPrivateKey(data) {
		return Secret
	}
	switch path.Ext(folded) {
	case ".key":
		// A key may be any bytes, so only one that says that it is public ships.
		if !bytes.Contains(data, []byte("PUBLIC KEY")) && !bytes.Contains(data, []byte("BEGIN CERTIFICATE")) {
			return Secret
		}
	case ".meta":
		if isEditorMeta(folded, data) {
			return ToolFile
		}
	}
	return Ships
}

// isEditorMeta tells the sidecars of Unity and Cocos, as in "oak.png.meta", from
// those of Bevy, which the game reads, and from a game's own "level.meta".
func isEditorMeta(folded string, data []byte) bool {
	if bytes.Contains(data, []byte("meta_format_version")) {
		return false
	}
	return strings.Count(folded, ".") > 1 || bytes.Contains(data, []byte("fileFormatVersion"))
}

// armouredKey matches a PEM or PGP key on lines of its own, or in a string as a
// service account's JSON has it. A script that only names the marker has no match.
var armouredKey = sync.OnceValue(func() *regexp.Regexp {
	const marker = `BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)? ?-{4,5}`
	const ownLine = `(?m)^[\x{feff} \t]*-{4,5} ?` + marker + `\s*$`
	const inString = marker + `(?:\\+[rn]|[\s"'+,.])*[A-Za-z0-9+/]{16}|` + marker + `(?:\\+[rn]|\s)+[A-Za-z0-9+/=]+(?:\\+[rn]|\s)+-{5}END`
	// In a comment or in markup, anything may part the lines. The first then tells a key:
	// DER or OpenSSH's own form in base 64, or the header of an encrypted one.
	const firstLine = `M[A-I][A-Za-z0-9+/]{30}|b3BlbnNzaC1rZXkt|Proc-Type: 4,ENCRYPTED.{1,32}DEK-Info: [A-Z0-9-]+,[0-9A-F]{16}`
	const wrapped = marker + `(?s:.{1,32}(?:` + firstLine + `))`
	return regexp.MustCompile(ownLine + "|" + inString + "|" + wrapped)
})

// keyStarts begin the keys of PuTTY, and Java's two kinds of keystore.
var keyStarts = []string{"PuTTY-User-Key-File-", "\xfe\xed\xfe\xed", "\xce\xce\xce\xce\x00\x00\x00\x02"}

func holdsPrivateKey(data []byte) bool {
	for _, start := range keyStarts {
		if bytes.HasPrefix(data, []byte(start)) {
			return true
		}
	}
	// PowerShell redirects to UTF-16, which has a zero beside each letter of a key.
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		data = bytes.ReplaceAll(data[2:], []byte{0}, nil)
	}
	if bytes.Contains(data, []byte("PRIVATE KEY")) && armouredKey().Match(data) {
		return true
	}
	return isBinaryKey(data)
}

// pkcs12Start is a DER sequence of two length bytes, whose first member is version 3
// and whose second is a sequence again.
var pkcs12Start = struct{ sequence, version string }{"\x30\x82", "\x02\x01\x03\x30"}

// passwordCiphers start the ids of the ciphers of PKCS #5 and #12. An encrypted key
// names one first, inside two sequences.
var passwordCiphers = []string{"\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x05", "\x06\x0a\x2a\x86\x48\x86\xf7\x0d\x01\x0c\x01"}

// isBinaryKey reports whether data is a key or a PKCS #12 store in DER. A
// certificate is DER too, and is neither.
func isBinaryKey(data []byte) bool {
	const sequenceTag = 0x30
	if len(data) < 8 || data[0] != sequenceTag {
		return false
	}
	if string(data[:2]) == pkcs12Start.sequence && string(data[4:8]) == pkcs12Start.version {
		return true
	}
	for _, cipher := range passwordCiphers {
		const twoHeaders = 8
		if bytes.Contains(data[:min(len(data), twoHeaders+len(cipher))], []byte(cipher)) {
			return true
		}
	}
	_, notPKCS8 := x509.ParsePKCS8PrivateKey(data)
	_, notRSA := x509.ParsePKCS1PrivateKey(data)
	_, notEC := x509.ParseECPrivateKey(data)
	return notPKCS8 == nil || notRSA == nil || notEC == nil
}
