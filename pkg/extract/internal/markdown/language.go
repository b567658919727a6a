package markdown

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// language finds the name that a highlighter left on a pre element, in it or just around it.
func language(pre *html.Node) string {
	if inner := pre.FirstChild; inner != nil && inner.DataAtom == atom.Pre { // mdBook wraps one in another.
		pre = inner
	}
	for c := pre.FirstChild; c != nil; c = c.NextSibling {
		if c.DataAtom == atom.Code {
			if name := namedLanguage(c); name != "" {
				return name
			}
			break
		}
	}
	for n, up := pre, 0; n != nil && up < 4; n, up = n.Parent, up+1 {
		if name := namedLanguage(n); name != "" {
			return name
		}
	}
	return ""
}

func namedLanguage(n *html.Node) string {
	isCode := n.DataAtom == atom.Pre || n.DataAtom == atom.Code
	for _, a := range n.Attr {
		mayName := a.Key == "class" || a.Key == "data-lang" || a.Key == "data-language" || a.Key == "lang" && isCode
		if !mayName || len(a.Val) > 256 {
			continue
		}
		for word := range strings.FieldsSeq(strings.ToLower(a.Val)) {
			name := strings.TrimSuffix(word, ";")
			for _, prefix := range []string{"language-", "lang-", "highlight-source-", "highlight-", "brush:", "src-"} {
				name = strings.TrimPrefix(name, prefix)
			}
			// On a wrapper, a class without a prefix may mean something else.
			isLanguage := isCode || a.Key != "class" || len(name) < len(word)
			if isLanguage && name != "" && strings.Contains(languages, " "+name+" ") {
				return name
			}
		}
	}
	return ""
}

// languages is a closed list, because a class name is text that the reader does not see.
const languages = " " +
	"abap ada apache applescript arduino asm astro awk bash bat batch bazel bibtex bicep c c# c++ clojure cmake cmd " +
	"cobol coffeescript conf console cpp crystal cs csharp css csv cuda cypher d dart diff django docker dockerfile " +
	"dot dotenv elisp elixir elm env erb erlang fish fortran fsharp gdscript gherkin gleam glsl go golang gradle " +
	"graphql groovy haml handlebars haskell hcl hlsl html http ini ipython ipython3 java javascript jinja js json " +
	"json5 jsonc jsonnet jsx julia kotlin kt latex less liquid lisp llvm lua make makefile markdown matlab md mdx " +
	"mermaid mysql nasm nginx nim nix objc objective-c objectivec ocaml pascal perl pgsql php plsql postgresql " +
	"powershell prisma prolog promql properties proto protobuf ps1 pug puppet py pycon python python3 r racket razor " +
	"rb regex rego rs rst ruby rust sas sass scala scheme scss sh shell shell-session shellscript smalltalk solidity " +
	"sparql sql svelte svg swift tcl terraform tex tf toml ts tsql tsx twig typescript vb vba vbnet verilog vhdl vim " +
	"vue wasm wat wgsl xaml xml xslt yaml yml zig zsh "
