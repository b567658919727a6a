package web

import (
	"maps"
	"net/url"
	"strconv"
)

// skipAtOnce bounds the rows that are in memory while a pager looks for its place.
const skipAtOnce = 500

// list is rows that can be read only forwards, from a cursor.
type list[T any] struct {
	// path and anchor lead to the list in its view, and cursorName is the parameter that holds its cursor.
	path, anchor, cursorName string
	rowsShown                int
	read                     func(cursor string, limit int) (rows []T, next string, more bool, err error)
}

// pager is a place in a list. A link is empty where there is nowhere to go.
type pager struct {
	// From and To count from 1. Total is 0 if it is not known.
	From, To, Total       int
	First, Previous, Next string
}

// page returns the rows after the number in the parameter skip. A link forwards has a cursor too, which saves
// reading those.
func (l list[T]) page(query url.Values) ([]T, pager, error) {
	skip, _ := strconv.Atoi(query.Get("skip")) // anything else means the start
	skip = max(skip, 0)
	cursor := query.Get(l.cursorName)
	if cursor == "" {
		var err error
		if cursor, skip, err = l.seek(skip); err != nil {
			return nil, pager{}, err
		}
	}
	rows, next, more, err := l.read(cursor, l.rowsShown)
	p := pager{From: skip + 1, To: skip + len(rows)}
	if cursor != "" {
		p.Previous = l.link(query, max(skip-l.rowsShown, 0), "")
	}
	if skip > l.rowsShown {
		p.First = l.link(query, 0, "")
	}
	if more {
		p.Next = l.link(query, p.To, next)
	}
	return rows, p, err
}

// seek returns the cursor after some rows, or after all if there are fewer.
func (l list[T]) seek(wanted int) (cursor string, skipped int, err error) {
	for more := true; more && skipped < wanted && err == nil; {
		var rows []T
		rows, cursor, more, err = l.read(cursor, min(wanted-skipped, skipAtOnce))
		skipped += len(rows)
	}
	return cursor, skipped, err
}

func (l list[T]) link(query url.Values, skip int, cursor string) string {
	query = maps.Clone(query)
	query.Del("skip")
	query.Del(l.cursorName)
	if skip > 0 {
		query.Set("skip", strconv.Itoa(skip))
	}
	if cursor != "" {
		query.Set(l.cursorName, cursor)
	}
	return (&url.URL{Path: l.path, RawQuery: query.Encode(), Fragment: l.anchor}).String()
}
