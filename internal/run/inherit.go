package run

import (
	"iter"
	"reflect"
	"slices"
	"strings"
)

// Inherit returns a recrawl's request: its own fields, and the earlier request's where it sets none. A Request
// cannot tell false, 0 or an empty list from a field that was left out, so cleared has the JSON names of those.
func (r Request) Inherit(earlier Request, cleared []string) Request {
	for name, index := range requestFields() {
		own := reflect.ValueOf(&r).Elem().FieldByIndex(index)
		if IsEmpty(own) && (name == "urls" || !slices.Contains(cleared, name)) {
			own.Set(reflect.ValueOf(earlier).FieldByIndex(index))
		}
	}
	return r
}

// EmptyFields returns the values with which JSON clears some fields of a request.
func EmptyFields(names []string) map[string]any {
	values := map[string]any{}
	for name, index := range requestFields() {
		field := reflect.ValueOf(Request{}).FieldByIndex(index)
		switch {
		case !slices.Contains(names, name):
		case field.Kind() == reflect.Slice:
			values[name] = []string{}
		default:
			values[name] = field.Interface()
		}
	}
	return values
}

// IsEmpty says whether a field has the value that also stands for "not set".
func IsEmpty(field reflect.Value) bool {
	return field.IsZero() || field.Kind() == reflect.Slice && field.Len() == 0
}

// requestFields yields the JSON name and the index of each field of a Request.
func requestFields() iter.Seq2[string, []int] {
	return func(yield func(string, []int) bool) {
		for _, field := range reflect.VisibleFields(reflect.TypeFor[Request]()) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if name != "" && !yield(name, field.Index) {
				return
			}
		}
	}
}
