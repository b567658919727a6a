package runstore

import (
	"context"
	"errors"
	"fmt"

	"baleen/internal/run"
)

// Cursor is a place in a run's records. It stays valid as the run grows. The zero Cursor is the start.
type Cursor struct{ entry, row int }

// ParseCursor reads what String wrote. The empty text is the start.
func ParseCursor(text string) (c Cursor, err error) {
	if text == "" {
		return c, nil
	}
	_, err = fmt.Sscanf(text, "%d-%d", &c.entry, &c.row)
	if err != nil || c.entry < 0 || c.row < 0 || c.String() != text {
		return c, errors.New("the cursor is not one that this API gave")
	}
	return c, nil
}

func (c Cursor) String() string { return fmt.Sprintf("%d-%d", c.entry, c.row) }

// Window returns up to limit records from a cursor on for which keep is true, the cursor after them,
// and whether another such record exists now.
func (s *Store) Window(
	ctx context.Context, ref run.Ref, at Cursor, limit int, keep func(*run.Record) bool,
) (records []run.Record, next Cursor, more bool, err error) {
	for entry, err := range entries[rawEntry](ctx, s.bucket(ref), at.entry) {
		if err != nil {
			return nil, at, false, err
		}
		for ; at.row < len(entry.Records); at.row++ {
			record, err := decodeRecord(entry.Records[at.row])
			switch {
			case err != nil:
				return nil, at, false, err
			case !keep(record):
			case len(records) == limit:
				return records, at, true, nil
			default:
				records = append(records, *record)
			}
		}
		at = Cursor{entry: at.entry + 1}
	}
	return records, at, false, nil
}
