//go:build unix

package disk

import (
	"errors"
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

// claim locks a file through a descriptor of its own, since the file is closed before
// it gets its name.
func claim(file *os.File) (release func()) {
	descriptor, err := unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return func() {}
	}
	for errors.Is(unix.Flock(descriptor, unix.LOCK_EX), unix.EINTR) {
		continue
	}
	return sync.OnceFunc(func() {
		_ = unix.Flock(descriptor, unix.LOCK_UN) // A child that is being started shares it.
		_ = unix.Close(descriptor)
	})
}

// ifUnclaimed runs an action while nobody has a claim on a file. It returns false if
// there is no telling.
func ifUnclaimed(name string, action func()) (hasLocks bool) {
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	err = unix.Flock(int(file.Fd()), unix.LOCK_SH|unix.LOCK_NB)
	if err == nil {
		action()
	}
	return err == nil || errors.Is(err, unix.EWOULDBLOCK)
}
