package objstore

import (
	"errors"

	"golang.org/x/sys/unix"
)

// syncsTogether reports whether so many files are better flushed by one syncAll. That call
// also waits for other programs' writes to the file system, which a few files do not repay.
func syncsTogether(files int) bool { return files > 2 }

func (f *folder) syncAll() error { return f.failure("sync", "", unix.Syncfs(f.fd)) }

// move moves a file unless its new name is taken.
func (f *folder) move(name string, to *folder, newName string) error {
	err := unix.Renameat2(f.fd, name, to.fd, newName, unix.RENAME_NOREPLACE)
	if errors.Is(err, unix.EINVAL) || errors.Is(err, unix.ENOSYS) { // NFS lacks the flag
		return f.relink(name, to, newName)
	}
	return f.failure("rename", name, err)
}
