package export

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"baleen/internal/ops"
	"baleen/internal/run"
)

// Op says what a reader must do with a line of the changes.
type Op string

// An Add replaces a line with the same id, if the reader has one.
const (
	Add    Op = "add"
	Delete Op = "delete"
)

// Deletion is the line for a chunk or a page that is no longer there. It has none of its text.
type Deletion struct {
	Op Op     `json:"op"`
	ID string `json:"id"`
}

// digest stands for a string, so that a large run's pages can be compared in little memory.
type digest [16]byte

func digestOf(s string) digest {
	sum := sha256.Sum256([]byte(s))
	return digest(sum[:len(digest{})])
}

// describe returns what every line of a page repeats of it.
func describe(r *run.Record) string { return fmt.Sprintf("%q %v", r.Title, r.Metadata) }

// pageDigest is the same for two records that give the same lines.
func pageDigest(r *run.Record) digest {
	return digestOf(r.URL + " " + r.FinalURL + " " + r.MarkdownHash + describe(r))
}

// writeChanges writes what turns the earlier run's export into this run's. It reads only the pages that differ, and
// remembers only the ids of their lines. Deletions come last, so a reader never lacks both versions of a passage.
func (e *Export) writeChanges(ctx context.Context, encoder *json.Encoder) error {
	// inBoth has the pages of this run, and says which of them the earlier one has too.
	inBoth := map[digest]bool{}
	err := e.eachRecord(ctx, &e.run, func(r *run.Record) error {
		inBoth[pageDigest(r)] = false
		return nil
	})
	if err != nil {
		return err
	}

	markShared := func(r *run.Record) bool {
		page := pageDigest(r)
		_, shared := inBoth[page]
		if shared {
			inBoth[page] = true
		}
		return shared
	}
	// old has the version of each line of the earlier pages, by id, until this run turns out to have that id too.
	old := map[string]digest{}
	err = e.eachPage(ctx, &e.earlier, markShared, func(page *ops.Page) error {
		for l := range e.lines(page, "") {
			old[l.id] = l.version
		}
		return nil
	})
	if err != nil {
		return err
	}

	isShared := func(r *run.Record) bool { return inBoth[pageDigest(r)] }
	err = e.eachPage(ctx, &e.run, isShared, func(page *ops.Page) error {
		for l := range e.lines(page, Add) {
			unchanged := old[l.id] == l.version
			delete(old, l.id)
			if unchanged {
				continue
			}
			if err := encoder.Encode(l.value); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}

	for _, id := range slices.Sorted(maps.Keys(old)) {
		if err := encoder.Encode(Deletion{Op: Delete, ID: id}); err != nil {
			return err
		}
	}
	return nil
}
