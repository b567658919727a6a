package objstore

import "baleen/pkg/objstore/raw"

// Raw keeps pages as they were fetched and scanned, apart from all that agents read.
type Raw = raw.Store

// OpenRaw is [raw.Open].
func OpenRaw(dir, runsDir string) (*Raw, error) { return raw.Open(dir, runsDir) }
