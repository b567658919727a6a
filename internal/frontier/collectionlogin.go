package frontier

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"baleen/internal/run/collection"
	"baleen/internal/run/login"
)

// setLogin stores a command's login under the key that outlives the process.
func (ld *leader) setLogin(c *collection.Stored, sealed []byte) (err error) {
	var wanted login.Login
	if sealed != nil {
		if wanted, err = ld.cfg.SealKey.Open(sealed); err != nil {
			return errCollectionLogin
		}
	}
	stored, err := ld.storedLogin(c)
	if err == nil && reflect.DeepEqual(stored, wanted) {
		return nil
	}
	c.Outdated = true
	c.Login, c.LoginHeaders = nil, slices.Sorted(maps.Keys(wanted.Header))
	if sealed == nil {
		return nil
	}
	key, err := ld.cfg.LastingKey()
	if err != nil {
		return err
	}
	c.Login, err = key.Seal(wanted)
	return err
}

func (ld *leader) storedLogin(c *collection.Stored) (stored login.Login, _ error) {
	if c.Login == nil {
		return stored, nil
	}
	key, err := ld.cfg.LastingKey()
	if err == nil {
		stored, err = key.Open(c.Login)
	}
	if err != nil {
		return stored, fmt.Errorf("%w: %w", errCollectionLogin, err)
	}
	return stored, nil
}
