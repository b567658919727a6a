package main

import "testing"

func TestARoundTripMustKeepTheStructure(t *testing.T) {
	if !survives("text/markdown", "> - a", "<blockquote><ul><li>a</ul></blockquote>") {
		t.Error("a quoted list does not survive")
	}
	if survives("text/markdown", "a", "<h1>a</h1>") {
		t.Error("a paragraph passes for a heading")
	}
}

func TestOnlyTheDeclaredCharsetPasses(t *testing.T) {
	const page = "<meta charset=iso-8859-2>"
	if !isReadAs(page, "iso-8859-2") || isReadAs(page, "windows-1252") {
		t.Error("the probe does not tell the two apart")
	}
}
