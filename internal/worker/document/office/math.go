package office

import (
	"cmp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// equation turns Office's math markup (ECMA-376, part 1, section 22.1) into TeX.
type equation struct {
	// shows reports whether a reader sees a run.
	shows func(run *node) bool
}

// addTo appends the equations of an m:oMath or m:oMathPara to a line.
func (e equation) addTo(l *line, n *node) {
	if n.is("m:oMath") {
		l.addTeX(e.tex(n), false)
	}
	for each := range n.each("m:oMath") {
		l.addTeX(e.tex(each), true)
	}
}

// tex returns the TeX of n's children.
func (e equation) tex(n *node) string {
	var out strings.Builder
	for _, c := range n.all() {
		out.WriteString(e.element(c))
	}
	return out.String()
}

func (e equation) element(n *node) string {
	group := func(name string) string { return "{" + strings.TrimSpace(e.tex(n.child(name))) + "}" }
	properties := n.child(n.name + "Pr")
	switch n.name {
	case "m:r":
		return e.run(n)
	case "w:ins", "w:moveTo":
		return e.tex(n)
	case "m:box":
		return e.tex(n.child("m:e"))
	case "m:phant":
		if show := properties.child("m:show"); show == nil || show.on() {
			return e.tex(n.child("m:e"))
		}
	case "m:f":
		return fraction(properties.child("m:type").val(), group("m:num"), group("m:den"))
	case "m:sSup", "m:sSub", "m:sSubSup":
		return e.base(n) + e.script("_", n.child("m:sub")) + e.script("^", n.child("m:sup")) + " "
	case "m:sPre":
		return "{}" + e.script("_", n.child("m:sub")) + e.script("^", n.child("m:sup")) + group("m:e")
	case "m:rad":
		if properties.child("m:degHide").on() || n.child("m:deg").find("m:t") == nil {
			return `\sqrt` + group("m:e")
		}
		return `\sqrt[` + e.tex(n.child("m:deg")) + "]" + group("m:e")
	case "m:nary":
		return e.nary(n, properties)
	case "m:d":
		return e.delimited(n, properties)
	case "m:func":
		return e.tex(n.child("m:fName")) + group("m:e")
	case "m:limLow":
		base := e.base(n)
		if functionNames[base[1:]] {
			return base + "_" + group("m:lim")
		}
		return `\underset` + group("m:lim") + "{" + base + "}"
	case "m:limUpp":
		return `\overset` + group("m:lim") + group("m:e")
	case "m:acc":
		return cmp.Or(accents[properties.child("m:chr").val()], `\hat`) + group("m:e")
	case "m:bar":
		if properties.child("m:pos").val() == "top" {
			return `\overline` + group("m:e")
		}
		return `\underline` + group("m:e")
	case "m:groupChr":
		return cmp.Or(accents[properties.child("m:chr").val()], `\underbrace`) + group("m:e")
	case "m:borderBox":
		return `\boxed` + group("m:e")
	case "m:eqArr":
		return `\begin{aligned}` + strings.ReplaceAll(e.joined(n, ` \\ `), `\&`, "&") + `\end{aligned}`
	case "m:m":
		var rows []string
		for row := range n.each("m:mr") {
			rows = append(rows, e.joined(row, " & "))
		}
		return `\begin{matrix}` + strings.Join(rows, ` \\ `) + `\end{matrix}`
	}
	return ""
}

func fraction(kind, above, below string) string {
	switch kind {
	case "lin", "skw":
		return above + "/" + below
	case "noBar":
		return `\genfrac{}{}{0pt}{}` + above + below
	}
	return `\frac` + above + below
}

// base returns what a script is attached to, in braces unless it is one symbol.
func (e equation) base(n *node) string {
	base := strings.TrimSpace(e.tex(n.child("m:e")))
	name, isCommand := strings.CutPrefix(base, `\`)
	if len([]rune(base)) == 1 || isCommand && isWord(name) {
		return base
	}
	return "{" + base + "}"
}

func (e equation) script(mark string, n *node) string {
	if tex := strings.TrimSpace(e.tex(n)); tex != "" {
		return mark + "{" + tex + "}"
	}
	return ""
}

func (e equation) joined(n *node, separator string) string {
	var parts []string
	for part := range n.each("m:e") {
		parts = append(parts, strings.TrimSpace(e.tex(part)))
	}
	return strings.Join(parts, separator)
}

func (e equation) nary(n, properties *node) string {
	tex := strings.TrimSpace(symbolOf(properties.child("m:chr"), "∫"))
	if !properties.child("m:subHide").on() {
		tex += e.script("_", n.child("m:sub"))
	}
	if !properties.child("m:supHide").on() {
		tex += e.script("^", n.child("m:sup"))
	}
	return tex + " " + e.tex(n.child("m:e"))
}

func (e equation) delimited(n, properties *node) string {
	return `\left` + cmp.Or(symbolOf(properties.child("m:begChr"), "("), ".") +
		e.joined(n, symbolOf(properties.child("m:sepChr"), "|")) +
		`\right` + cmp.Or(symbolOf(properties.child("m:endChr"), ")"), ".")
}

// symbolOf returns the one character that a property sets.
func symbolOf(n *node, fallback string) string {
	if n == nil {
		return texOf(fallback)
	}
	for _, r := range n.val() {
		return texOf(string(r))
	}
	return ""
}

func (e equation) run(n *node) string {
	if !e.shows(n) {
		return ""
	}
	var text string
	for t := range n.each("m:t") {
		text += t.take()
	}
	properties := n.child("m:rPr")
	switch {
	case functionNames[text]:
		return `\` + text + " "
	case properties.child("m:nor").on():
		return `\text{` + textEscapes.Replace(text) + "}"
	case alphabets[properties.child("m:scr").val()] != "":
		return alphabets[properties.child("m:scr").val()] + "{" + texOf(text) + "}"
	case properties.child("m:sty").val() == "p" && len(text) > 1 && isWord(text):
		return `\mathrm{` + texOf(text) + "}"
	}
	return texOf(text)
}

func isWord(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) })
}

func texOf(text string) string {
	const firstItalic, lastItalic = 0x1d400, 0x1d7ff // PowerPoint writes variables in these letters
	var out strings.Builder
	for _, r := range text {
		if r >= firstItalic && r <= lastItalic || r == 'ℎ' {
			r = []rune(norm.NFKC.String(string(r)))[0]
		}
		switch command := symbols[r]; {
		case command == "":
			out.WriteRune(r)
		case unicode.IsLetter(rune(command[len(command)-1])):
			out.WriteString(command + " ")
		default:
			out.WriteString(command)
		}
	}
	return out.String()
}
