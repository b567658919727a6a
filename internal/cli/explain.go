package cli

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"baleen/internal/run"
	"baleen/internal/run/explain"
	"baleen/internal/service"
	"baleen/pkg/guard"
	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

// explainRecord says why a page was not accepted, and what may help.
func explainRecord(r *run.Record) string {
	text := explain.Why(r)
	switch {
	case r.Reason == reason.HTTPError && (r.HTTPStatus == http.StatusUnauthorized || r.HTTPStatus == http.StatusForbidden):
		text += "; if the page needs a login, give --header"
	case r.Reason == reason.OutOfScope:
		text += "; crawl the address that it leads to, which `baleen open --json` shows"
	case r.Reason == reason.EmptyContent:
		text += "; check --select and --drop, or try --full-page"
	case r.Rule == guard.RuleUserinfo:
		text += "; give a login with --header"
	}
	return text
}

// howToOpen returns a line with the value of BALEEN_ALLOW_CIDRS that opens refused seeds, or "" if none would.
func howToOpen(env *service.Env, refused ...run.Record) string {
	var needed []string
	for _, r := range refused {
		if r.Reason == reason.SSRFBlocked && guard.Openable(r.Rule) {
			needed = append(needed, rangesFor(r.URL, r.Rule)...)
		}
	}
	if len(needed) == 0 {
		return ""
	}
	slices.Sort(needed)
	needed = slices.Compact(needed)
	if env.Commands.Server != "" {
		ranges := strings.Join(needed, ",")
		return "If the site is yours, the server's operator can add " + ranges + " to BALEEN_ALLOW_CIDRS.\n"
	}
	ranges := strings.Join(slices.Concat(env.Guard.AllowCIDRs, needed), ",")
	return "If the site is yours, open its address with BALEEN_ALLOW_CIDRS=" + ranges + "\n"
}

// rangesFor returns the narrowest ranges that are known to open a URL. Of a name, only the rule's range is known.
func rangesFor(address, rule string) []string {
	ranges := []string{rule}
	u, _ := weburl.Parse(address)
	switch addr, err := netip.ParseAddr(u.Hostname()); {
	case err == nil:
		addr = addr.Unmap()
		ranges = []string{netip.PrefixFrom(addr, addr.BitLen()).String()}
	case rule == guard.RuleLocalhost:
		ranges = []string{"127.0.0.1/32", "::1/128"}
	}
	g, err := guard.New(guard.Config{AllowCIDRs: ranges})
	if err == nil {
		_, err = g.Check(address, guard.Intranet)
	}
	if err != nil {
		return nil
	}
	return ranges
}
