package message

import (
	"bytes"
	"crypto/rand"

	"github.com/minio/highwayhash"

	"baleen/pkg/verdict"
)

// ScanReply is the scan pool's answer.
type ScanReply struct {
	// Hash names the text that was scanned. It is HighwayHash, at a fraction of SHA-256's cost. Key is
	// drawn after the text is fixed, so no page can be made to have another's hash.
	Key  []byte `json:"key"`
	Hash []byte `json:"hash"`
	// Report is nil when the scanner failed.
	Report *verdict.Report `json:"report,omitempty"`
}

// NewScanReply returns the answer for a text.
func NewScanReply(text []byte, report *verdict.Report) ScanReply {
	key := make([]byte, highwayhash.Size)
	_, _ = rand.Read(key) // never fails
	hash := highwayhash.Sum128(text, key)
	return ScanReply{Key: key, Hash: hash[:], Report: report}
}

// About says whether the reply is for this text.
func (r ScanReply) About(text []byte) bool {
	if len(r.Key) != highwayhash.Size {
		return false
	}
	hash := highwayhash.Sum128(text, r.Key)
	return bytes.Equal(hash[:], r.Hash)
}
