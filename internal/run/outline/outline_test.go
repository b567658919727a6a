package outline

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const manual = "Intro.\n\n" +
	"# Core [](#core)\n\n" +
	"## KeepAlive *Directive* [](#keepalive)[](#old-name)\n\nOn.\n\n" +
	"### Notes\n\n```\n# no heading [](#code)\n```\n\n" +
	"## Functions\n\n" +
	"`add(a)` [](#add(int)\\))\n\n`add(a, b)` [](#add2)\n\nAdds.\n\n" +
	"one  \ntwo [](#ü)\n\n" +
	"## End [](#end)\n"

func TestAFragmentNamesASectionWithItsSubsections(t *testing.T) {
	for fragment, want := range map[string][2]string{
		"keepalive": {"## KeepAlive", "```\n\n"},
		"KeepAlive": {"## KeepAlive", "```\n\n"},
		"old-name":  {"## KeepAlive", "```\n\n"},
		"core":      {"# Core", "(#end)\n"},
		"functions": {"## Functions", "(#ü)\n\n"},
		"add(int))": {"`add(a)`", "Adds.\n\n"},
		"%C3%BC":    {"one  \n", "(#ü)\n\n"},
	} {
		start, end, found := Find(manual, fragment)
		if got := manual[start:end]; !found || !strings.HasPrefix(got, want[0]) || !strings.HasSuffix(got, want[1]) {
			t.Errorf("#%s gives %q", fragment, got)
		}
	}
	for _, fragment := range []string{"code", "nothing", "-", "%"} {
		if _, _, found := Find(manual, fragment); found {
			t.Errorf("#%s is found", fragment)
		}
	}
}

func TestASectionWithoutAnAnchorIsCitedByTheOneAroundIt(t *testing.T) {
	var got []string
	for _, s := range Sections(manual) {
		got = append(got, strings.Join(s.PlainHeadings(), ">")+"#"+s.Anchor)
	}
	want := []string{
		"#", "Core#core", "Core>KeepAlive Directive#keepalive", "Core>KeepAlive Directive>Notes#keepalive",
		"Core>Functions#core", "Core>Functions>add(a)#add(int))", "Core>Functions>add(a, b)#add2", "Core>Functions#ü",
		"Core>End#end",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAPageOfADocumentHoldsAcrossHeadings(t *testing.T) {
	const document = "# A [](#page=1)\n\none\n\n**two** [](#page=2)\n\n# B\n\nthree\n\n[](#page=3)\n\n| a |\n| --- |\n"
	var anchors []string
	for _, s := range Sections(document) {
		anchors = append(anchors, s.Anchor)
	}
	if !slices.Equal(anchors, []string{"page=1", "page=2", "page=2", "page=3"}) {
		t.Errorf("got %q", anchors)
	}
	if start, end, _ := Find(document, "page=2"); document[start:end] != "**two** [](#page=2)\n\n# B\n\nthree\n\n" {
		t.Errorf("page 2 is %q", document[start:end])
	}
}

func TestOnlyLinksLoseTheirAddresses(t *testing.T) {
	for markdown, want := range map[string]string{
		"## [A](https://a.example/x_(y)) [](#a)\n":           "## A\n",
		"[![alt](https://a.example/i.png)](#b) and [c](#c).": "![alt](https://a.example/i.png) and c.",
		"[`a[0]`](https://a.example/) `[b](#b)` \\[c](#c)":   "`a[0]` `[b](#b)` \\[c](#c)",
		"> ```\n> [a](#a) [](#b)\n> ```\n[^1] [x]":           "> ```\n> [a](#a) [](#b)\n> ```\n[^1] [x]",
	} {
		if got := WithoutLinks(markdown); got != want {
			t.Errorf("%q gives %q", markdown, got)
		}
	}
}

func checkSections(t interface{ Fatalf(string, ...any) }, markdown string) {
	at := 0
	for _, s := range Sections(markdown) {
		if s.Start != at || s.End < s.Start {
			t.Fatalf("%+v follows %d", s, at)
		}
		at = s.End
		s.PlainHeadings()
		if _, _, found := Find(markdown, s.Anchor); !found && s.Anchor != "" {
			t.Fatalf("#%s is not found", s.Anchor)
		}
	}
	if at != len(markdown) || len(WithoutLinks(markdown)) > len(WithoutAnchors(markdown)) {
		t.Fatalf("the sections end at %d of %d, or taking out links adds text", at, len(markdown))
	}
}

func TestSectionsCoverAnyText(t *testing.T) {
	pieces := []string{"# ", "## ", "\n", "  \n", "```", "`", "**", "[", "]", "(#a)", "[](#b)", "[](#page=1)", "\\", "語"}
	rapid.Check(t, func(t *rapid.T) {
		checkSections(t, strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 40).Draw(t, "pieces"), ""))
	})
}

func FuzzSections(f *testing.F) {
	f.Add(manual)
	f.Fuzz(func(t *testing.T, markdown string) { checkSections(t, markdown) })
}
