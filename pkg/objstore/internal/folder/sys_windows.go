package folder

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

const lockFile = ".lock"

// Sync does nothing: Windows cannot flush a directory, and NTFS journals its changes.
func (f *Folder) Sync() error { return nil }

// Lock claims the folder until unlock is called or the process ends, or gives ErrLocked.
func (f *Folder) Lock() (unlock func(), err error) {
	file, err := f.root.OpenFile(lockFile, os.O_RDWR|os.O_CREATE, FilePerm)
	if err != nil {
		return nil, f.pathError("open", lockFile, err)
	}
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	if err := windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, new(windows.Overlapped)); err != nil {
		_ = file.Close()
		if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
			return nil, ErrLocked
		}
		return nil, f.pathError("lock", "", err)
	}
	return func() { _ = file.Close() }, nil
}
