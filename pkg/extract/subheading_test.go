package extract_test

import (
	"strings"
	"testing"

	"baleen/pkg/extract"
)

// A constructor's heading is the class's bare name, and so matches the page's title better than the real heading does.
func TestAClassKeepsItsHeadingAndAncestorsThoughAConstructorHasItsName(t *testing.T) {
	methods := strings.Repeat(`<h4>read</h4><pre>public int read()</pre>`+paragraphs(3), 6)
	source := `<title>TideReader (Tides 2.1 API)</title><link rel=stylesheet href=../stylesheet.css>
		<nav><a href=../index.html>Overview</a> <a href=package-tree.html>Tree</a></nav>
		<main><div class=header><div class=subTitle>Package <a href=package-summary.html>org.tides</a></div>
		<h2 class=title>Class TideReader</h2></div><div class=contentContainer>
		<ul class=inheritance><li>java.lang.Object<li><ul class=inheritance><li>org.tides.TideReader</ul></ul>
		<div class=description><pre>public class TideReader</pre></div>
		<div class=details><h4>TideReader</h4>` + paragraphs(8) + methods + `</div></div></main>`
	doc := must(t, page(htmlType, source), extract.Options{})
	wantWords(t, doc, []string{"Class TideReader", "java.lang.Object"}, []string{"Overview"})
}
