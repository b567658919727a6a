package config

import (
	"fmt"
	"reflect"
	"strings"
)

// Setting describes one variable.
type Setting struct {
	Group   string `json:"group"`
	Name    string `json:"name"`
	Default string `json:"default"`
	Doc     string `json:"doc"`

	secret bool
	field  reflect.Value
}

// List returns every setting, in the order of docs/settings.md.
func (s *Settings) List() (list []Setting) {
	for group, values := range reflect.ValueOf(s).Elem().Fields() {
		for field, value := range values.Fields() {
			list = append(list, Setting{
				Group:   group.Tag.Get("title"),
				Name:    Prefix + field.Tag.Get("env"),
				Default: field.Tag.Get("envDefault"),
				Doc:     field.Tag.Get("doc"),
				secret:  field.Tag.Get("secret") != "",
				field:   value,
			})
		}
	}
	return list
}

// Value returns the value in force, fit to show: without a secret, or the credentials of a URL.
func (s Setting) Value() string {
	list, isList := s.field.Interface().([]string)
	switch {
	case s.field.IsZero() && s.Default == "":
		return ""
	case s.secret:
		return "(set)"
	case s.Name == Prefix+"USER_AGENT": // every site gets it, and it often has a mail address
		return s.field.String()
	case isList:
		return hideCredentials(strings.Join(list, ","))
	default:
		return hideCredentials(fmt.Sprint(s.field.Interface()))
	}
}
