package contenttype

import (
	"path"
	"strings"
)

// language is a format that is read as text.
type language struct {
	// name is what a Markdown fence calls it.
	name string
	// subtypes are those of its text/ and application/ types, less any "x-".
	subtypes, extensions string
}

var languages = []language{
	{"bibtex", "bibtex", "bib"},
	{"c", "c csrc chdr", "c h"},
	{"cpp", "c++ c++src c++hdr", "cc cpp cxx hh hpp"},
	{"csharp", "csharp", "cs"},
	{"css", "css", "css scss"},
	{"csv", "csv comma-separated-values", "csv"},
	{"diff", "diff patch", "diff patch"},
	{"go", "go", "go"},
	{"graphql", "graphql", "graphql"},
	{"haskell", "haskell", "hs"},
	{"ini", "ini", "ini cfg"},
	{"java", "java java-source", "java"},
	{"javascript", "javascript ecmascript jsx", "js mjs cjs jsx"},
	{"json", "ndjson jsonl", "json jsonl ndjson"},
	{"kotlin", "kotlin", "kt kts"},
	{"lua", "lua", "lua"},
	{"perl", "perl", "pl pm"},
	{"php", "php httpd-php-source", "phps"},
	{"protobuf", "", "proto"},
	{"python", "python script.python", "py pyi"},
	{"r", "r", "r"},
	{"rst", "rst prs.fallenstein.rst", "rst"},
	{"ruby", "ruby", "rb"},
	{"rust", "rust rls-services+xml", "rs"}, // many servers take .rs for that kind of XML
	{"scala", "scala", "scala"},
	{"sh", "sh shellscript", "sh bash zsh"},
	{"sql", "sql", "sql"},
	{"swift", "swift", "swift"},
	{"tex", "tex latex", "tex"},
	{"text", "asciidoc calendar vcard vtt", "txt adoc log"},
	{"toml", "toml", "toml"},
	{"tsv", "tab-separated-values", "tsv"},
	{"typescript", "typescript", "ts tsx"},
	{"xml", "", "xml xsd"},
	{"yaml", "yaml", "yaml yml"},
}

// LanguageOfType returns the name of the text format that an essence stands for, or "".
func LanguageOfType(essence string) string {
	kind, subtype, _ := strings.Cut(essence, "/")
	if kind != "text" && kind != "application" {
		return ""
	}
	return findLanguage(strings.TrimPrefix(subtype, "x-"), func(l language) string { return l.subtypes })
}

// LanguageOfPath returns the name of the text format that a path's extension stands for, or "".
func LanguageOfPath(urlPath string) string {
	return findLanguage(Extension(urlPath), func(l language) string { return l.extensions })
}

// Extension returns a path's extension in lower case, without the dot.
func Extension(urlPath string) string {
	return strings.ToLower(strings.TrimPrefix(path.Ext(urlPath), "."))
}

func findLanguage(word string, listOf func(language) string) string {
	for _, l := range languages {
		for listed := range strings.FieldsSeq(listOf(l)) {
			if listed == word {
				return l.name
			}
		}
	}
	return ""
}
