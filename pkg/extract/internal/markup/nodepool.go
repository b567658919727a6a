package markup

import "golang.org/x/net/html"

// A pool keeps at most 7 MB.
const batchNodes, maxKeptBatches = 512, 128

// nodePool hands out nodes, whose memory the next page reuses.
type nodePool struct {
	batches []*[batchNodes]html.Node
	used    int
}

func (p *nodePool) next() *html.Node {
	if p.used == len(p.batches)*batchNodes {
		p.batches = append(p.batches, new([batchNodes]html.Node))
	}
	n := &p.batches[p.used/batchNodes][p.used%batchNodes]
	p.used++
	return n
}

func (p *nodePool) reset() {
	kept := min(len(p.batches), maxKeptBatches)
	clear(p.batches[kept:])
	p.batches = p.batches[:kept]
	for i := 0; i < kept && i*batchNodes < p.used; i++ {
		clear(p.batches[i][:min(batchNodes, p.used-i*batchNodes)])
	}
	p.used = 0
}
