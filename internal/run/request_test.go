package run_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"baleen/internal/run"
)

func TestARequestIsReadAsPeopleWriteIt(t *testing.T) {
	for body, want := range map[string]run.Request{
		`{"maxBytes": 1500, "maxDuration": 90}`:            {MaxBytes: 1500, MaxDuration: run.Duration(90 * time.Second)},
		`{"maxBytes": " 1.5 GiB", "maxDuration": "1H 5m"}`: {MaxBytes: 3 << 29, MaxDuration: run.Duration(65 * time.Minute)},
		`{"maxBytes": "2mb", "lifetime": "1.5d"}`:          {MaxBytes: 2_000_000, Lifetime: run.Duration(36 * time.Hour)},
		`{"maxBytes": null, "maxDuration": null}`:          {},
		`{"include": "/kb/", "exclude": ["a", "b"]}`:       {Include: run.Strings{"/kb/"}, Exclude: run.Strings{"a", "b"}},
	} {
		var got, stored run.Request
		err := json.Unmarshal([]byte(body), &got)
		if data, _ := json.Marshal(got); err == nil {
			err = json.Unmarshal(data, &stored)
		}
		if err != nil || fmt.Sprintf("%#v", stored) != fmt.Sprintf("%#v", want) {
			t.Errorf("%s: got %+v, %v", body, stored, err)
		}
	}
}

func TestAMistakeInARequestIsNamed(t *testing.T) {
	for field, want := range map[string]string{
		`"urls": []`:               "at least one URL",
		`"depth": -1`:              "depth",
		`"maxPages": -1`:           "page limit",
		`"scope": "site"`:          "origin, path or domain",
		`"sitemap": "yes"`:         "include, skip or only",
		`"since": "../other"`:      "id of a run",
		`"include": "("`:           "regular expression",
		`"select": "p["`:           "CSS selector",
		`"maxBytes": "1,5GB"`:      "a size is",
		`"maxBytes": -1`:           "a size is",
		`"maxBytes": "9EiB"`:       "a size is",
		`"maxDuration": "-1s"`:     "a duration is",
		`"maxDuration": "999999d"`: "a duration is",
	} {
		r := run.Request{URLs: []string{"https://a.example/"}}
		err := json.Unmarshal([]byte("{"+field+"}"), &r)
		if err == nil {
			err = r.WithDefaults().Validate()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", field, err, want)
		}
	}
}
