package web

import (
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"baleen/internal/run"
)

// option is one thing that a request asks for, in the form's words.
type option struct{ Label, Value string }

// options lists a request's scope and limits, and all else that is not at its default.
func options(r run.Request) (list []option) {
	values := formValues(r)
	if r.MaxPages > 0 {
		values.Set("maxPages", count(r.MaxPages))
	}
	for _, name := range slices.Concat(fieldOrder[1:], []string{"fullPage", "skipDocuments", "ocrLayer"}) {
		value := values.Get(name)
		if at := slices.IndexFunc(choices[name], func(c choice) bool { return c.Value == value }); at >= 0 {
			value = choices[name][at].Words
		}
		if values.Has(name) {
			list = append(list, option{labels[name], value})
		}
	}
	return slices.Concat(list, budgets(r), beyondForm(r))
}

// formValues returns the fields of the form that asks for a request.
func formValues(r run.Request) url.Values {
	values := url.Values{}
	set := func(name string, value any) {
		if words := valueInWords(value); words != "" {
			values.Set(name, words)
		}
	}
	if r.Depth != nil {
		values.Set("depth", fmt.Sprint(*r.Depth))
	}
	if r.Render != run.RenderAuto {
		set("render", r.Render)
	}
	set("maxPages", r.MaxPages)
	set("scope", r.Scope)
	set("sitemap", r.Sitemap)
	set("include", strings.Join(r.Include, "|"))
	set("exclude", strings.Join(r.Exclude, "|"))
	set("waitFor", r.WaitFor)
	set("fullPage", r.FullPage)
	set("skipDocuments", r.SkipDocuments)
	set("ocrLayer", r.OCRLayer)
	return values
}

// formLink leads to the form, filled in with a run's request. It is empty if the form cannot ask for all of that.
func formLink(info *run.Info) string {
	r := info.Request
	if len(r.URLs) != 1 || len(r.Include) > 1 || len(r.Exclude) > 1 || len(info.LoginHeaders)+len(beyondForm(r)) > 0 {
		return ""
	}
	values := formValues(r)
	values.Set("url", r.URLs[0])
	return "/?" + values.Encode()
}

// budgets are limits that a server may have set by itself.
func budgets(r run.Request) []option {
	return thoseSet([]option{{"Size limit", valueInWords(r.MaxBytes)}, {"Time limit", valueInWords(r.MaxDuration)}})
}

// beyondForm lists the options that only the command line and the API have.
func beyondForm(r run.Request) []option {
	return thoseSet([]option{
		{"Patterns ignore the query", valueInWords(r.PathOnly)},
		{"One page for all queries", valueInWords(r.IgnoreQuery)},
		{"Delay between pages", valueInWords(r.Delay)},
		{"Pages fetched as a sample", valueInWords(r.Sample)},
		{"Keep images", valueInWords(r.Images)},
		{"Keep only", strings.Join(r.Select, ", ")},
		{"Drop", strings.Join(r.Drop, ", ")},
		{"Ask for Markdown", valueInWords(r.PreferMarkdown)},
		{"Links as their text", valueInWords(r.Links == run.LinksText)},
		{"Pages read of a PDF", valueInWords(r.PDFPages)},
	})
}

func thoseSet(list []option) []option {
	return slices.DeleteFunc(list, func(o option) bool { return o.Value == "" })
}

// valueInWords returns "" for a zero value.
func valueInWords(value any) string {
	switch {
	case reflect.ValueOf(value).IsZero():
		return ""
	case value == true:
		return "Yes"
	}
	return fmt.Sprint(value)
}

// limit names the budget that ended a run.
func limit(info *run.Info) string {
	switch r := &info.Request; info.Limit {
	case run.LimitPages:
		return "its page limit of " + count(r.MaxPages)
	case run.LimitBytes:
		return "its size limit of " + r.MaxBytes.String()
	case run.LimitDuration:
		return "its time limit of " + r.MaxDuration.String()
	default:
		return "the most URLs that a run can hold"
	}
}
