package lfs

import (
	"regexp"
	"sync"
)

// A password that was typed into a URL may hold an unescaped "@", so the last one counts.
var (
	urlAccount = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(://)\S*@`) })
	urlQuery   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(://[^\s?]*)\?[^\s"]*`) })
)

// withoutSecrets takes the account and the query out of each URL in what git lfs has
// said. It prints both, though a CI job's remote has its token in the one, and a link
// to a download has its signature in the other.
func withoutSecrets(said string) string {
	return urlQuery().ReplaceAllString(urlAccount().ReplaceAllString(said, "$1"), "$1")
}
