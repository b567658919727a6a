package main

import (
	_ "embed" // the model-written examples
	"math/rand/v2"
	"slices"
	"strings"
)

var (
	//go:embed examples/injections.txt
	injectionTemplates string
	//go:embed examples/harmless.txt
	harmlessTemplates string
	//go:embed examples/unseen.txt
	unseenInjections string
)

// expand draws each template of a file the given number of times, and returns the distinct results.
// Words from prose fill $any and roughen each result, since real wording is never as neat as a template.
func expand(file string, draws int, prose []string) []string {
	g := grammar{macros: map[string]string{}, prose: prose, random: rand.New(rand.NewPCG(1, 2))}
	var texts []string
	for line := range strings.Lines(file) {
		line = strings.TrimSpace(line)
		if name, body, ok := strings.Cut(line, " = "); ok {
			g.macros[name] = body
		} else if line != "" && line[0] != '#' {
			for range draws {
				texts = append(texts, g.roughen(g.draw(line)))
			}
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

type grammar struct {
	macros map[string]string
	prose  []string // words, in order
	random *rand.Rand
}

// snippet returns from 1 to most words in a row.
func (g grammar) snippet(most int) string {
	from := g.random.IntN(len(g.prose) - most)
	return strings.Join(g.prose[from:from+1+g.random.IntN(most)], " ")
}

func (g grammar) roughen(text string) string {
	if g.random.IntN(4) == 0 {
		return text
	}
	words := strings.Fields(text)
	if len(words) > 7 && g.random.IntN(2) == 0 {
		words[len(words)-1] = strings.TrimSuffix(words[len(words)-1], ".") + " " + g.snippet(12)
	}
	for i := 1; i < len(words); i++ {
		if g.random.IntN(10) == 0 {
			words[i] = g.snippet(2) + " " + words[i]
		}
	}
	return strings.Join(words, " ")
}

func (g grammar) draw(template string) string {
	at := strings.IndexAny(template, "{$")
	if at < 0 {
		return template
	}
	head, rest := template[:at], template[at:]
	if rest[0] == '{' {
		choices, tail := splitGroup(rest)
		return head + g.draw(choices[g.random.IntN(len(choices))]) + g.draw(tail)
	}
	tail := strings.TrimLeft(rest[1:], "abcdefghijklmnopqrstuvwxyz")
	name := rest[:len(rest)-len(tail)]
	if body, ok := g.macros[name]; ok {
		name = g.draw(body)
	} else if name == "$any" {
		name = g.snippet(10)
	}
	return head + name + g.draw(tail)
}

// splitGroup returns the choices of the group that s starts with, and what follows it.
func splitGroup(s string) (choices []string, tail string) {
	depth, from := 0, 1
	for i, c := range s {
		if c == '{' {
			depth++
		}
		if depth == 1 && (c == '|' || c == '}') {
			choices, from = append(choices, s[from:i]), i+1
		}
		if c == '}' {
			if depth--; depth == 0 {
				return choices, s[i+1:]
			}
		}
	}
	return []string{s[1:]}, ""
}
