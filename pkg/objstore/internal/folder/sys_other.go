//go:build !linux

package folder

import "errors"

// PreferSyncAll is false because only Linux can flush many files in one call.
func PreferSyncAll(int) bool { return false }

// SyncAll is not supported on this system.
func (f *Folder) SyncAll() error { return errors.ErrUnsupported }

// Move moves a file to a folder at or below f, or gives fs.ErrExist if its new name is taken.
func (f *Folder) Move(name string, to *Folder, newName string) error {
	return f.moveByLink(name, to, newName)
}
