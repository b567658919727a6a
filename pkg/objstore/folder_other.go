//go:build !linux

package objstore

import "errors"

// syncsTogether is false because only Linux can flush many files in one call.
func syncsTogether(int) bool { return false }

func (f *folder) syncAll() error { return errors.ErrUnsupported }

// move moves a file unless its new name is taken.
func (f *folder) move(name string, to *folder, newName string) error {
	return f.relink(name, to, newName)
}
