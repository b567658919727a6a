package markdown

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/sectext"
	"baleen/pkg/extract/internal/view"
)

// Fence appends code as a fenced block at the left margin.
func Fence(dst []byte, code, language string) []byte {
	r := Renderer{out: dst, limit: len(dst) + 4*len(code) + 1024}
	r.fence(code, language)
	return append(r.out, '\n')
}

func (r *Renderer) code(b *view.Block, language string) {
	r.startBlock()
	code := strings.TrimLeft(r.BlockText(b), "\n")
	r.noteCodeLinks(b, b.End-int32(len(code)))
	b.Verbatim = r.fence(code, language)
}

// fence reports whether the code stands in the output as one piece.
func (r *Renderer) fence(code, language string) bool {
	fence := strings.Repeat("`", max(3, longestBackticks(code)+1))
	// An indented fence means the same code, and none of its lines can pass for a marker.
	if len(r.indent) == 0 && sectext.HasMarker(code) {
		r.write(" ")
		r.indent = append(r.indent, ' ')
		defer func() { r.indent = r.indent[:0] }()
	}
	r.write(fence, language)
	if len(r.indent) == 0 {
		r.write("\n", code)
	} else {
		for line := range strings.SplitSeq(code, "\n") {
			if r.full() {
				break
			}
			r.newLine()
			r.write(line)
		}
	}
	r.newLine()
	r.write(fence)
	return len(r.indent) == 0 || !strings.Contains(code, "\n")
}

func longestBackticks(s string) int {
	longest := 0
	for {
		i := strings.IndexByte(s, '`')
		if i < 0 {
			return longest
		}
		rest := strings.TrimLeft(s[i:], "`")
		longest, s = max(longest, len(s)-i-len(rest)), rest
	}
}

func (r *Renderer) codeSpan(code string) {
	if n := len(r.out); n > r.line.start && r.out[n-1] == '`' {
		r.out = append(r.out, ' ') // The two fences would merge.
	}
	fence, pad := "`", ""
	if n := longestBackticks(code); n > 0 {
		fence, pad = strings.Repeat("`", n+1), " "
	}
	code = strings.ReplaceAll(code, "\n", " ")
	if r.line.inCell {
		code = strings.ReplaceAll(code, "|", `\|`)
	}
	r.write(fence, pad, code, pad, fence)
}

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
