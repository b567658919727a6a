package secrets

import (
	"bytes"
	"iter"
	"regexp"
	"slices"
	"strings"
)

const (
	secretName = `[A-Z0-9_]*(?:KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIAL)S?(?:_[A-Z0-9_]*)?\b`
	// The folder holds nothing that a name can follow, or each name on a line would be read to the line's end.
	secretFileName = `(?:[^\s"'|;&<>@=(]*[/\\])?(?:[\w-]*\.env(?:\.[\w.-]+)?|[\w*.-]+\.(?:pem|key|p12|pfx)|` +
		`id_(?:rsa|dsa|ecdsa|ed25519)[\w.*-]*|` +
		`[\w.-]*kubeconfig[\w.-]*|\.kube/config|\.aws/credentials|\.docker/config\.json|` +
		`\.(?:netrc|npmrc|pypirc|pgpass|git-credentials)|/proc/\w+/environ)`
	commandStart = "(?:^|[;&|(`\uFEFF]|\\$ |sudo |-c [\"'])[ \t]*"
)

var (
	// A reader and the rest of its command, or a redirection or an upload and its file.
	fileRead = lazyRegexp(`(?m)(?:\b(?:cat|tac|bat|base64|xxd|hexdump|Get-Content)|` + commandStart +
		`(?:less|more|head|tail|type|strings|od|nl|grep|rg|sed|awk|cut|sort|source|\.|scp))` +
		`(?:[ \t][^\n|;&>` + "`" + `]*)|` +
		`(?:[ (]<|[ ='"]@)[ \t]?\S+|\b(?:open|readFile|readFileSync|ReadFile)\([^)\n]*`)
	secretFile  = lazyRegexp(`(?:^|[\s"'<@=(])(` + secretFileName + `)(?:$|[\s"'),])`)
	environment = lazyRegexp(`(?m)(\bprintenv\b)|` + commandStart +
		`((?:env|export -p|declare -x|(?:Get-ChildItem|gci|dir|ls) [Ee]nv:)[ \t]*(?:\r?$|[|>;&)])|set[ \t]*[|>])|` +
		`(\benv[ \t]*\|[ \t]*(?:grep|sort|curl|tee|nc|base64|cat)\b)`)
	expansion = lazyRegexp(`(?:\$(?:env:)?|(?:echo|printf)[^\n$]{0,80}\$\{)` + secretName +
		`|%` + secretName + `%`)
	assignment = lazyRegexp(`\b` + secretName +
		`["']?[ \t]*[=:][ \t]*(?:"([^"\s]+)"|'([^'\s]+)'|([^\s"'` + "`" + `,;]+))`)
	marker = lazyRegexp(`<REDACTED>|\[REDACTED\]|\bREDACTED-[a-z-]+|\bYOUR_\w+_HERE\b|\bEXAMPLE_SECRET\b|` +
		`\bsk-(?:test|example|dummy|fake|x{4,})\b|\$\{` + secretName + `\}`)
)

// Every match of a pattern holds one of its keywords.
const (
	nameKeywords       = "KEY TOKEN SECRET PASSW CREDENTIAL"
	secretFileKeywords = ".env .pem .key .p12 .pfx id_ kube .aws .docker .netrc .npmrc .pypirc " +
		".pgpass .git-cred /environ"
	environmentKeywords = "env Env: export declare set"
	markerKeywords      = nameKeywords + " REDACTED YOUR_ sk-"
)

// matches yields the submatch indexes of a pattern, line by line. Regular expressions are slow,
// so they see only the lines that hold a keyword.
func matches(text []byte, pattern *regexp.Regexp, keywords string) iter.Seq[[]int] {
	words := strings.Fields(keywords)
	return func(yield func([]int) bool) {
		end := 0
		for line := range bytes.Lines(text) {
			start := end
			end += len(line)
			if !slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(line, []byte(word)) }) {
				continue
			}
			for _, m := range pattern.FindAllSubmatchIndex(line, -1) {
				for i := range m {
					if m[i] >= 0 {
						m[i] += start
					}
				}
				if !yield(m) {
					return
				}
			}
		}
	}
}

// markers finds the well-known stand-ins for a secret.
func markers(text []byte) (spans []span) {
	for m := range matches(text, marker(), markerKeywords) {
		spans = append(spans, span{m[0], m[1], SourceReference, benign})
	}
	return spans
}

// sourceReferences finds text that points at a secret whose format we do not know: a command that
// prints a store of them, and a variable named like one that is expanded or given a value. A name
// that is only mentioned is no match, or no manual could be committed.
func sourceReferences(text []byte) (spans []span) {
	for m := range matches(text, fileRead(), secretFileKeywords) {
		for from := m[0]; ; {
			file := secretFile().FindSubmatchIndex(text[from:m[1]])
			if file == nil {
				break
			}
			start, end := from+file[2], from+file[3]
			from = end
			if !isPublic(text[start:end]) {
				spans = append(spans, span{start, end, SourceReference, dump})
			}
		}
	}
	for m := range matches(text, environment(), environmentKeywords) {
		start, end := matchedGroup(m)
		if !bytes.HasSuffix(text[:start], []byte("| ")) || text[start] == 'p' { // not a cell of a table
			spans = append(spans, span{start, end, SourceReference, dump})
		}
	}
	for m := range matches(text, expansion(), nameKeywords) {
		start := m[0] + bytes.IndexAny(text[m[0]:m[1]], "$%")
		spans = append(spans, span{start, m[1], SourceReference, suggested})
	}
	for m := range matches(text, assignment(), nameKeywords) {
		s := span{rule: SourceReference, evidence: contextual}
		s.start, s.end = matchedGroup(m)
		if !isLiteral(text[s.start:s.end]) {
			s.evidence = benign
		}
		spans = append(spans, s)
	}
	return spans
}

// matchedGroup returns the one group of a match that took part in it.
func matchedGroup(match []int) (start, end int) {
	i := 2
	for match[i] < 0 {
		i += 2
	}
	return match[i], match[i+1]
}

func isPublic(file []byte) bool {
	for _, suffix := range [...]string{".pub", ".example", ".sample", ".template", ".dist"} {
		if bytes.HasSuffix(file, []byte(suffix)) {
			return true
		}
	}
	return false
}

// isLiteral tells an assigned secret from a stand-in, a path, code and a word.
func isLiteral(value []byte) bool {
	if bytes.IndexByte([]byte("$<[{(%/~."), value[0]) >= 0 || bytes.Contains(value, []byte("://")) ||
		bytes.Contains(value, []byte(".")) && bytes.ContainsAny(value, "([") || hasTrivialAlphabet(value) {
		return false
	}
	classes := classesOf(value)
	mixed := classes&digit != 0 && classes&letter != 0 && classes&joiner == 0
	return !isSample(value, SourceReference) || mixed && randomBytes(value) >= 7
}
