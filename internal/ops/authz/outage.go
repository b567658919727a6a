package authz

import (
	"errors"
	"io/fs"

	"baleen/pkg/objstore"
)

// storeIsDown says whether an error is that of an S3 server which is away, or of a folder that cannot be used.
// The store has the only files that a request reads.
func storeIsDown(err error) bool {
	_, ofFolder := errors.AsType[*fs.PathError](err)
	return ofFolder || objstore.IsOutage(err)
}
