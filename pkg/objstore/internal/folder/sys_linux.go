package folder

import (
	"errors"

	"golang.org/x/sys/unix"
)

// PreferSyncAll reports whether so many files are better flushed by one SyncAll. That call
// also waits for other programs' writes to the file system, which a few files do not repay.
func PreferSyncAll(files int) bool { return files > 2 }

// SyncAll flushes the file system that holds f.
func (f *Folder) SyncAll() error { return f.pathError("sync", "", unix.Syncfs(f.fd())) }

// Move moves a file to a folder at or below f, or gives fs.ErrExist if its new name is taken.
func (f *Folder) Move(name string, to *Folder, newName string) error {
	err := unix.Renameat2(f.fd(), name, to.fd(), newName, unix.RENAME_NOREPLACE)
	if errors.Is(err, unix.EINVAL) || errors.Is(err, unix.ENOSYS) { // NFS lacks the flag
		return f.moveByLink(name, to, newName)
	}
	return f.pathError("rename", name, err)
}
