package office

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"strings"

	"baleen/internal/worker/document"
)

// maxMarkup bounds the unpacked XML of a file. A sheet of a million cells has a fifth of it.
const maxMarkup = 256 << 20

// archive is a file's parts. Its methods return nil after a failure, which stays in err.
type archive struct {
	// files and parts go by names in lower case, without a leading slash.
	files      map[string]*zip.File
	parts      map[string]*part
	thumbnails map[string][]paint
	// markupLeft is what may still be unpacked as XML.
	markupLeft int64
	err        error
}

// part is an XML file in the archive.
type part struct {
	archive *archive
	name    string
	root    *node
	// targets holds the part's relationships by their ids, and kinds the first of each kind.
	targets, kinds map[string]string
}

func openArchive(data []byte) (*archive, error) {
	r, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // nothing is written to a disk
		return nil, fmt.Errorf("%w: %w", document.ErrBroken, err)
	}
	a := &archive{
		files: map[string]*zip.File{}, parts: map[string]*part{}, thumbnails: map[string][]paint{}, markupLeft: maxMarkup,
	}
	var markup uint64
	for _, f := range r.File {
		name := partName("", f.Name)
		if a.files[name] != nil && !f.FileInfo().IsDir() { // Office might show the other one
			return nil, document.ErrBroken
		}
		a.files[name] = f
		if isMarkup(name) { // Package zip fails on a file that is larger than it says.
			markup += min(f.UncompressedSize64, maxMarkup+1)
		}
	}
	if markup > maxMarkup {
		return nil, document.ErrExpansion
	}
	return a, nil
}

func isMarkup(name string) bool { return path.Ext(name) == ".xml" || path.Ext(name) == ".vml" }

// partName resolves a reference that stands in the part from.
func partName(from, reference string) string {
	if unescaped, err := url.PathUnescape(reference); err == nil {
		reference = unescaped
	}
	reference = strings.ReplaceAll(reference, `\`, "/")
	if !strings.HasPrefix(reference, "/") {
		reference = path.Dir(from) + "/" + reference
	}
	return strings.ToLower(path.Clean("/" + reference)[1:])
}

func (a *archive) fail(err error) { a.err = cmp.Or(a.err, err) }

// openMarkup returns the contents of an XML part, or nil if there is none.
func (a *archive) openMarkup(name string) io.ReadCloser {
	f := a.files[name]
	if f == nil || a.err != nil {
		return nil
	}
	a.markupLeft -= int64(min(f.UncompressedSize64, maxMarkup+1))
	if a.markupLeft < 0 {
		a.fail(document.ErrExpansion)
		return nil
	}
	r, err := f.Open()
	if err != nil {
		a.fail(fmt.Errorf("%w: %w", document.ErrBroken, err))
		return nil
	}
	return r
}

// load returns the root of a part, or nil if there is none.
func (a *archive) load(name string) *node { return a.loadWithout(name, nil) }

// required is load for a part without which the file is broken.
func (a *archive) required(name string) *node {
	root := a.load(name)
	if root == nil {
		a.fail(document.ErrBroken)
	}
	return root
}

// loadWithout is load for a large part. An element for which consume returns true is not kept in the tree.
func (a *archive) loadWithout(name string, consume func(*node) bool) *node {
	if p := a.parts[name]; p != nil {
		return p.root
	}
	r := a.openMarkup(name)
	if r == nil {
		return nil
	}
	defer r.Close()
	p := &part{archive: a, name: name}
	a.parts[name] = p
	root, err := parse(r, p, consume)
	if err != nil {
		a.fail(fmt.Errorf("%w: %w", document.ErrBroken, err))
		return nil
	}
	p.root = root
	return root
}

// external marks a relationship's target that is an address and not a part.
const external = "\x00"

func (p *part) loadRelationships() {
	if p.targets != nil {
		return
	}
	p.targets, p.kinds = map[string]string{}, map[string]string{}
	folder, name := path.Split(p.name)
	for r := range p.archive.load(folder + "_rels/" + name + ".rels").each("rel:Relationship") {
		target := partName(p.name, r.attr("Target"))
		if r.attr("TargetMode") == "External" {
			target = external + r.attr("Target")
		}
		kind := path.Base(r.attr("Type"))
		p.targets[r.attr("Id")] = target
		p.kinds[kind] = cmp.Or(p.kinds[kind], target)
	}
}

func (p *part) targetOfKind(kind string) string {
	p.loadRelationships()
	return p.kinds[kind]
}

// target returns the name of the part that an attribute refers to.
func (n *node) target(attribute string) string {
	if n == nil {
		return ""
	}
	n.part.loadRelationships()
	return n.part.targets[n.attr(attribute)]
}

// address returns the outside address that an element's r:id refers to, or "".
func (n *node) address() string {
	if address, ok := strings.CutPrefix(n.target("r:id"), external); ok {
		return address
	}
	return ""
}

// follow returns the root of the part that an attribute refers to.
func (n *node) follow(attribute string) *node {
	if n == nil {
		return nil
	}
	return n.part.archive.load(n.target(attribute))
}

// related returns the root of the first part of a kind that n's part has a relationship to.
func (n *node) related(kind string) *node {
	if n == nil {
		return nil
	}
	return n.part.archive.load(n.part.targetOfKind(kind))
}
