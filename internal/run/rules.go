package run

import (
	"errors"
	"regexp/syntax"
	"slices"

	"baleen/pkg/secrets"
)

const (
	// maxRuleBytes is for a request's expressions and selectors together. Every job of its run
	// carries them, and must fit one NATS message.
	maxRuleBytes = 32 << 10
	// maxSteps bounds the expressions once compiled, where the seven bytes of a{1000} take 60 kB.
	maxSteps = 100_000
)

// checkRules refuses expressions and selectors that are too long, or that would put a credential in run.json.
func checkRules(lists ...Strings) error {
	size := 0
	for _, rule := range slices.Concat(lists...) {
		if size += len(rule) + 1; size > maxRuleBytes {
			return errors.New("include, exclude, select and drop may have 32 KiB together")
		}
		if secrets.InURL(rule) {
			return errors.New("include, exclude, select or drop holds a credential")
		}
	}
	return nil
}

// checkExpressions refuses regular expressions that would take too much memory, without compiling them.
func checkExpressions(lists ...Strings) error {
	total := 0
	for _, expression := range slices.Concat(lists...) {
		if tree, err := syntax.Parse(expression, syntax.Perl); err == nil { // the filter names a mistake
			total += steps(tree)
		}
		if total > maxSteps {
			return errors.New("include and exclude are too large once their repeats and classes are written out")
		}
	}
	return nil
}

// steps is about how many instructions a tree compiles to. Eight characters of a class count as one, in memory.
func steps(tree *syntax.Regexp) int {
	n := 1 + len(tree.Rune)/8
	if tree.Op == syntax.OpLiteral {
		n = len(tree.Rune)
	}
	for _, sub := range tree.Sub {
		n += steps(sub) * max(1, tree.Min, tree.Max)
	}
	return n
}
