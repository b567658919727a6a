package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
)

// appsFolder has a shell for each of the apps, and npm's packages for them.
const appsFolder = "render"

var apps = []string{"docsify", "swagger", "redoc", "react", "vue"}

const (
	sectionsAPage = 12
	sentence      = "The gauge reports the height of the water every six minutes, in metres above the chart's datum. "
)

// lastTitle stands near the end of a page. Only a reader that has waited for the content finds it.
var lastTitle = fmt.Sprint("Gauge ", sectionsAPage-1)

// app is a site whose pages a script writes. It has a page for any number.
type app struct {
	name string
	*httptest.Server
}

func serveApp(name string) app {
	mux := http.NewServeMux()
	mux.Handle("/npm/", http.StripPrefix("/npm/", http.FileServer(http.Dir(appsFolder+"/node_modules"))))
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		page, extension, _ := strings.Cut(path.Base(r.URL.Path), ".")
		switch extension {
		case "":
			http.ServeFile(w, r, path.Join(appsFolder, name+".html"))
		case "md":
			_, _ = w.Write(pageAsMarkdown(page))
		case "json":
			w.Header().Set("Content-Type", "application/json") // React Router parses nothing else.
			_ = json.NewEncoder(w).Encode(pageAsData(page))
		case "openapi":
			_ = json.NewEncoder(w).Encode(pageAsAPI(page))
		default:
			http.NotFound(w, r)
		}
	})
	return app{name, httptest.NewServer(mux)}
}

func (a app) page(number int) string {
	if a.name == "docsify" {
		return fmt.Sprint(a.URL, "/#/", number)
	}
	return fmt.Sprint(a.URL, "/", number)
}

type object = map[string]any

func pageAsMarkdown(page string) (text []byte) {
	if page == "_sidebar" {
		for i := range 30 {
			text = fmt.Appendf(text, "- [Station %d](%[1]d.md)\n", i)
		}
		return text
	}
	text = fmt.Appendf(text, "# Station %s\n\n", page)
	for i := range sectionsAPage {
		text = fmt.Appendf(text, "## Gauge %d\n\n%s\n\n```js\nread(%q, %[1]d);\n```\n\n",
			i, strings.Repeat(sentence, 4), page)
	}
	return text
}

func pageAsData(page string) object {
	var sections []object
	for i := range sectionsAPage {
		sections = append(sections, object{"title": fmt.Sprint("Gauge ", i), "text": strings.Repeat(sentence, 4)})
	}
	return object{"title": "Station " + page, "sections": sections}
}

func pageAsAPI(page string) object {
	reading := object{"type": "object", "properties": object{
		"time": object{"type": "string"}, "height": object{"type": "number", "description": sentence},
	}}
	paths := object{}
	for i := range sectionsAPage {
		paths[fmt.Sprintf("/stations/%s/gauges/%02d", page, i)] = object{"get": object{
			"summary": fmt.Sprint("Gauge ", i), "description": sentence,
			"parameters": []object{{"name": "since", "in": "query", "schema": object{"type": "string"}}},
			"responses": object{"200": object{
				"description": "A reading", "content": object{"application/json": object{"schema": reading}},
			}},
		}}
	}
	info := object{"title": "Station " + page, "version": "1", "description": strings.Repeat(sentence, 4)}
	return object{"openapi": "3.0.3", "info": info, "paths": paths}
}
