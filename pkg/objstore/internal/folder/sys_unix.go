//go:build unix

package folder

import (
	"errors"

	"golang.org/x/sys/unix"
)

func (f *Folder) fd() int { return int(f.dir.Fd()) }

// Sync makes the folder's entries durable.
func (f *Folder) Sync() error { return f.dir.Sync() }

// Lock claims the folder until unlock is called or the process ends, or gives ErrLocked.
func (f *Folder) Lock() (unlock func(), err error) {
	err = unix.Flock(f.fd(), unix.LOCK_EX|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) {
		return nil, ErrLocked
	}
	if err != nil {
		return nil, f.pathError("lock", "", err)
	}
	// Closing would not be enough: a child process that is just starting shares the descriptor.
	return func() { _ = unix.Flock(f.fd(), unix.LOCK_UN) }, nil
}
