package editor

import (
	"testing"
	"time"
)

// LimitDrops sets the tests that a drop may make, until a test ends.
func LimitDrops(t *testing.T, most int) {
	t.Helper()
	usual := dropLimit.most
	dropLimit.most = most
	t.Cleanup(func() { dropLimit.most = usual })
}

// LimitCalls sets the time that a call may take, until a test ends.
func LimitCalls(t *testing.T, longest time.Duration) {
	t.Helper()
	usual := longestCall
	longestCall = longest
	t.Cleanup(func() { longestCall = usual })
}
