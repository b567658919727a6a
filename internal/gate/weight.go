package gate

import (
	"regexp/syntax"
	"slices"

	"baleen/internal/desk"
	"baleen/internal/run"
	"baleen/pkg/secrets"
)

const (
	// maxRuleBytes is for a request's expressions and selectors together, which every job of its run carries.
	maxRuleBytes = 32 << 10
	// maxSteps bounds the expressions once compiled, where the seven bytes of a{1000} take 60 kB.
	maxSteps = 100_000
	// A waiting seed takes some 800 bytes. Lists of up to fewSeeds are bounded well enough by the cap on runs.
	maxSeeds, fewSeeds = 200_000, 1000
)

// checkRules refuses expressions and selectors that are too long, or that would put a credential in run.json.
func checkRules(lists ...run.Strings) error {
	size := 0
	for _, rule := range slices.Concat(lists...) {
		if size += len(rule) + 1; size > maxRuleBytes {
			return desk.Errorf(desk.Invalid, "include, exclude, select and drop may have 32 KiB together")
		}
		if secrets.InURL(rule) {
			return desk.Errorf(desk.Invalid, "include, exclude, select or drop holds a credential")
		}
	}
	return nil
}

// checkExpressions refuses regular expressions that would take too much memory, without compiling them.
func checkExpressions(lists ...run.Strings) error {
	total := 0
	for _, expression := range slices.Concat(lists...) {
		if tree, err := syntax.Parse(expression, syntax.Perl); err == nil { // the desk names a mistake
			total += steps(tree)
		}
		if total > maxSteps {
			return desk.Errorf(desk.Invalid, "include and exclude are too large once their repeats and classes are written out")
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

// holdSeeds counts a long list of seeds against its tenant. Call release with the run's id, to give them back
// when it ends, or with "" if it was refused.
func (g *Gate) holdSeeds(tenant string, seeds int) (release func(id string), err error) {
	if seeds <= fewSeeds {
		return func(string) {}, nil
	}
	seeds = min(seeds, maxSeeds)
	return func(id string) {
		go func() {
			defer g.seeds.Return(tenant, seeds)
			for id != "" && g.closing.Err() == nil {
				if info, err := g.cfg.Desk.Status(g.closing, run.Ref{Tenant: tenant, ID: id}, MaxWait); err != nil || info.Ended() {
					return
				}
			}
		}()
	}, g.seeds.Take(tenant, seeds)
}
