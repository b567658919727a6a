package schedule

import (
	"strings"

	"baleen/internal/run"
)

// A crawl keeps something of each URL until it ends. Its memory is the sum of these costs, in bytes.
const (
	urlCost = 128
	// parameterCost is what scope.Traps keeps of each parameter of a query.
	parameterCost = 32
	seedCost      = 1024
	// usualURLCost turns a number of URLs into memory.
	usualURLCost = 256
)

const (
	// A crawl admits baseURLs, and urlsPerPage for each page of its budget. It needs more URLs than pages, as failed
	// fetches are free and the order of pages is chosen among those that wait.
	baseURLs    = 100_000
	urlsPerPage = 10
	// A tenant may hold so many times what is free, and a crawl so many times what its tenant could still take. So
	// one alone gets most of the memory, and leaves some for the next.
	timesFree = 4
	// minCrawlMemory is what must be left for a crawl to start: enough for the default budget of pages.
	minCrawlMemory = run.DefaultMaxPages * usualURLCost
)

func costOf(address string) int64 {
	return int64(urlCost + len(address) + parameterCost*strings.Count(address, "&"))
}

// charge adds to a crawl's memory. Before Begin it touches nothing that runs share.
func (r *Run) charge(bytes int64) {
	if r.kind != run.KindCrawl {
		return
	}
	r.memory += bytes
	if r.tenant != nil {
		r.tenant.memory += bytes
		r.scheduler.memory += bytes
	}
}

// Memory returns the bytes that a crawl's URLs take.
func (r *Run) Memory() int64 { return r.memory }

// HasMemoryFor says whether a tenant may start a crawl with so many seeds.
func (s *Scheduler) HasMemoryFor(tenantName string, seeds int) bool {
	var held int64
	if t := s.tenants[tenantName]; t != nil {
		held = t.memory
	}
	wanted := int64(seeds)*seedCost + minCrawlMemory
	return s.allows(wanted, held+wanted, s.memory+wanted)
}

// allows says whether a crawl, its tenant and all crawls together may hold so much.
func (s *Scheduler) allows(crawl, tenant, all int64) bool {
	return s.cfg.URLMemory == 0 || crawl < timesFree*(timesFree*(s.cfg.URLMemory-all)-tenant)
}

// hasMemory says whether the fleet has room for another URL of this crawl.
func (r *Run) hasMemory() bool {
	return r.admitted+len(r.refused) < maxURLs && r.scheduler.allows(r.memory, r.tenant.memory, r.scheduler.memory)
}

// mayAdmit says whether a crawl's budget has room for another link. Each seed has a part of its own for the pages
// under its path, so that no other links can keep those out.
func (r *Run) mayAdmit(from *seed, underSeed bool) bool {
	seeds := int64(len(r.seeds))
	budget := usualURLCost * (baseURLs + urlsPerPage*int64(min(r.request.MaxPages, maxURLs)))
	return r.hasMemory() && (r.memory-seeds*seedCost < budget || underSeed && from.memory < budget/seeds)
}

// ignoreExcess counts links for which there is no room.
func (r *Run) ignoreExcess(links int) {
	r.pending.Ignored.TooMany += links
	r.overflowed = true
}
