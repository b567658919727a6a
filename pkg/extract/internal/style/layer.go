package style

import "strings"

// layers is the tree of cascade layers. Layer 0 holds the rules that are in none.
type layers struct {
	ids      map[layerName]int32
	declared []layerName // from layer 1 on
	children [][]int32
	ranks    []uint64 // a higher rank wins, unless both declarations are important
}

type layerName struct {
	parent int32
	name   string
}

// layer returns the layer at a dotted path, declaring it if need be. An empty path is always new.
func (s *Sheet) layer(parent int32, path string) int32 {
	l := &s.layers
	if l.children == nil {
		l.children = make([][]int32, 1)
	}
	for name := range strings.SplitSeq(path, ".") {
		id, ok := l.ids[layerName{parent, name}]
		if !ok || name == "" {
			id = int32(len(l.children))
			if id > maxLayers {
				s.refuse("max-style-layers")
				return 0
			}
			put(&l.ids, layerName{parent, name}, id)
			l.declared = append(l.declared, layerName{parent, name})
			l.children = append(l.children, nil)
			l.children[parent] = append(l.children[parent], id)
		}
		parent = id
	}
	return parent
}

// rank orders the layers as they were declared, each after its own sublayers.
func (l *layers) rank() {
	if len(l.ranks) != len(l.children) {
		l.ranks = make([]uint64, len(l.children))
		l.rankFrom(0, 0)
	}
}

func (l *layers) rankFrom(id int32, next uint64) uint64 {
	for _, child := range l.children[id] {
		next = l.rankFrom(child, next)
	}
	l.ranks[id] = next
	return next + 1
}

func (l *layers) rankOf(id int32) uint64 {
	if id == 0 {
		return maxLayers
	}
	return l.ranks[id]
}
