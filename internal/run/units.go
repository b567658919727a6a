package run

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// Size is a number of bytes, given as a number or as text such as "500MB" or "10MiB".
type Size int64

// UnmarshalText reads a size as people type it.
func (s *Size) UnmarshalText(text []byte) error {
	n, err := humanize.ParseBytes(strings.TrimSpace(string(text)))
	// The library drops commas, which would make 15 GB of "1,5GB".
	if err != nil || n > math.MaxInt64 || bytes.ContainsRune(text, ',') {
		return errors.New("a size is a number of bytes, or like 500MB or 1.5GiB")
	}
	*s = Size(n)
	return nil
}

// UnmarshalJSON reads a number or a string.
func (s *Size) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	return s.UnmarshalText(bytes.Trim(data, `"`))
}

func (s Size) String() string { return humanize.IBytes(uint64(s)) }

// Duration is a length of time, given as text such as "90s", "1h30m" or "7d", or as a number of seconds.
type Duration time.Duration

// UnmarshalText reads a duration as people type it.
func (d *Duration) UnmarshalText(text []byte) error {
	typed := strings.ToLower(strings.ReplaceAll(string(text), " ", ""))
	factor := time.Duration(1)
	if days, ok := strings.CutSuffix(typed, "d"); ok {
		typed, factor = days+"h", 24
	} else if _, err := strconv.ParseFloat(typed, 64); err == nil {
		typed += "s"
	}
	parsed, err := time.ParseDuration(typed)
	if err != nil || parsed < 0 || parsed > math.MaxInt64/factor {
		return errors.New("a duration is like 90s, 1h30m or 7d")
	}
	*d = Duration(parsed * factor)
	return nil
}

// UnmarshalJSON reads a number or a string.
func (d *Duration) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	return d.UnmarshalText(bytes.Trim(data, `"`))
}

// MarshalText writes the duration as Go does.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

func (d Duration) String() string { return time.Duration(d).String() }

// Strings is a list that JSON may also give as a single string.
type Strings []string

// UnmarshalJSON reads a string or a list of strings.
func (s *Strings) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte(`"`)) {
		*s = Strings{""}
		return json.Unmarshal(data, &(*s)[0])
	}
	return json.Unmarshal(data, (*[]string)(s))
}
