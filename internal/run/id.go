// Package run defines what a run stores: its request, run.json, records, pages and journal batches.
package run

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"strings"
	"time"
)

// DefaultTenant owns the runs of callers that have no other tenant.
const DefaultTenant = "default"

const idTimeLayout = "20060102-150405"

// Ref names a run.
type Ref struct {
	Tenant string `json:"tenant"`
	ID     string `json:"runId"`
}

// NewID returns a run id that sorts by time and is valid in a bucket's name.
func NewID(now time.Time) string {
	now = now.UTC()
	// The fraction of the second leads the suffix, so that runs of one second sort too.
	suffix := [4]byte{byte(now.Nanosecond() / 4_000_000)}
	rand.Read(suffix[1:])
	return now.Format(idTimeLayout) + "-" + hex.EncodeToString(suffix[:])
}

// ValidID says whether id has the form that NewID gives.
func ValidID(id string) bool { return !TimeOf(id).IsZero() }

// TimeOf returns when a run id was made, or the zero time for any other text.
func TimeOf(id string) time.Time {
	const stamp = len(idTimeLayout)
	if len(id) != stamp+9 || id[stamp] != '-' || strings.Trim(id[stamp+1:], "0123456789abcdef") != "" {
		return time.Time{}
	}
	made, _ := time.Parse(idTimeLayout, id[:stamp])
	return made
}

// PageID identifies a URL within a run. It is written as 16 hex digits.
type PageID uint64

// PageIDOf returns the id of a canonical URL.
func PageIDOf(canonical string) PageID {
	sum := sha256.Sum256([]byte(canonical))
	return PageID(binary.BigEndian.Uint64(sum[:]))
}

// ParsePageID reads 16 hex digits.
func ParsePageID(text string) (PageID, error) {
	raw, err := hex.DecodeString(text)
	if err != nil || len(raw) != 8 {
		return 0, errors.New("a page id is 16 hex digits")
	}
	return PageID(binary.BigEndian.Uint64(raw)), nil
}

func (id PageID) String() string {
	return hex.EncodeToString(binary.BigEndian.AppendUint64(nil, uint64(id)))
}

// MarshalText writes the id as 16 hex digits.
func (id PageID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// UnmarshalText reads 16 hex digits.
func (id *PageID) UnmarshalText(text []byte) (err error) {
	*id, err = ParsePageID(string(text))
	return err
}

// Hash returns the form of hash that records and front matter hold.
func Hash(data []byte) string {
	sum := sha256.Sum256(data)
	return "sha256:" + hex.EncodeToString(sum[:])
}

// UUID returns one of version 8 that follows from a name, for readers that take no other string as an id.
// See https://www.rfc-editor.org/rfc/rfc9562#appendix-B.2.
func UUID(name string) string {
	sum := sha256.Sum256([]byte(name))
	sum[6] = sum[6]&0x0f | 0x80
	sum[8] = sum[8]&0x3f | 0x80
	h := hex.EncodeToString(sum[:16])
	return h[:8] + "-" + h[8:12] + "-" + h[12:16] + "-" + h[16:20] + "-" + h[20:]
}
