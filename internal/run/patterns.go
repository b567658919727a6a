package run

import (
	"errors"
	"regexp/syntax"
	"slices"

	"baleen/pkg/secrets"
)

const (
	// maxPatternBytes is for a request's expressions and selectors together. Every job of its run
	// carries them, and must fit one NATS message.
	maxPatternBytes = 32 << 10
	// maxInstructions bounds the expressions once compiled, where the seven bytes of a{1000} take 60 kB.
	maxInstructions = 100_000
)

// checkPatterns refuses expressions and selectors that are too long, or that would put a credential in run.json.
func checkPatterns(lists ...Strings) error {
	size := 0
	for _, pattern := range slices.Concat(lists...) {
		size += len(pattern) + 1
		if size > maxPatternBytes {
			return errors.New("include, exclude, select and drop may have 32 KiB together")
		}
		if secrets.InURL(pattern) {
			return errors.New("include, exclude, select or drop holds a credential")
		}
	}
	return nil
}

// checkExpressions refuses regular expressions that would take too much memory, without compiling them.
func checkExpressions(lists ...Strings) error {
	total := 0
	for _, expression := range slices.Concat(lists...) {
		if tree, err := syntax.Parse(expression, syntax.Perl); err == nil { // scope.NewFilter reports a syntax error
			total += instructions(tree)
		}
		if total > maxInstructions {
			return errors.New("include and exclude are too large once their repeats and classes are written out")
		}
	}
	return nil
}

// instructions estimates the size of a compiled expression. Eight characters of a class take the memory of one.
func instructions(tree *syntax.Regexp) int {
	n := 1 + len(tree.Rune)/8
	if tree.Op == syntax.OpLiteral {
		n = len(tree.Rune)
	}
	for _, sub := range tree.Sub {
		n += instructions(sub) * max(1, tree.Min, tree.Max)
	}
	return n
}
