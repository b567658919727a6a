package markdown

import (
	"strings"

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
