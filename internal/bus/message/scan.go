package message

import (
	"bytes"
	"crypto/sha256"

	"baleen/pkg/verdict"
)

// ScanReply is the scan pool's answer.
type ScanReply struct {
	// Hash is the SHA-256 of the text that was scanned.
	Hash []byte `json:"hash"`
	// Report is nil when the scanner failed.
	Report *verdict.Report `json:"report,omitempty"`
}

// NewScanReply returns the answer for a text.
func NewScanReply(text []byte, report *verdict.Report) ScanReply {
	hash := sha256.Sum256(text)
	return ScanReply{Hash: hash[:], Report: report}
}

// About says whether the reply is for this text.
func (r ScanReply) About(text []byte) bool {
	hash := sha256.Sum256(text)
	return bytes.Equal(hash[:], r.Hash)
}
