package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"baleen/internal/run"
	"baleen/internal/run/seed"
	"baleen/pkg/guard"
	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

const lookupTimeout = 10 * time.Second

// urlVerdict is what the guard says of a URL as a seed.
type urlVerdict struct {
	// URL is empty if it is malformed or holds a credential.
	URL     string      `json:"url,omitempty"`
	Allowed bool        `json:"allowed"`
	Reason  reason.Code `json:"reason,omitempty"`
	Rule    string      `json:"rule,omitempty"`
	// Addresses are those that were checked and allowed. There are none for a name that was not looked up.
	Addresses []netip.Addr `json:"addresses,omitempty"`
	// Opened says that only BALEEN_ALLOW_CIDRS allows one of the addresses.
	Opened bool `json:"opened,omitempty"`
}

func (a *app) checkURLCommand() *cobra.Command {
	var resolve bool
	cmd := &cobra.Command{
		Use:   "check-url URL",
		Short: "Show the guard's verdict on a URL, without connecting to it",
		Long: `Show the guard's verdict on a URL as a seed, under this machine's settings, and the rule that fired.
Nothing is connected to. A name is looked up only with --resolve, since a look-up tells its DNS servers of it.`,
		Args: takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			env, err := a.settings(false)
			if err != nil {
				return err
			}
			g, err := env.NewGuard()
			if err != nil {
				return err
			}
			v, err := checkURL(cmd.Context(), g, args[0], resolve)
			if err != nil {
				return err
			}
			env.Commands.Server = "" // the verdict is this machine's
			record := run.Record{URL: v.URL, Reason: v.Reason, Rule: v.Rule}
			switch {
			case a.json:
				err = a.printJSON(v)
			case v.Allowed:
				_, err = fmt.Fprintf(a.stdout, "allowed  %s\n%s\n", v.URL, v.explanation(env.Proxy.SendNames))
			default:
				shown := cmp.Or(v.URL, "(the URL is not shown)")
				_, err = fmt.Fprintf(a.stdout, "refused  %s\n%s.\n%s", shown, explainRecord(&record), howToOpen(env, record))
			}
			if err != nil || v.Allowed {
				return err
			}
			return exitForReason(v.Reason)
		},
	}
	cmd.Flags().BoolVar(&resolve, "resolve", false, "look the name up in DNS, and judge its addresses too")
	a.jsonFlag(cmd, "the verdict as JSON")
	return cmd
}

func checkURL(ctx context.Context, g *guard.Guard, typed string, resolve bool) (urlVerdict, error) {
	address, refusal := seed.Check(typed)
	if refusal != nil {
		return urlVerdict{Reason: refusal.Code, Rule: refusal.Rule}, nil //nolint:nilerr // a refusal is a verdict
	}
	v := urlVerdict{URL: address}
	u, err := g.Check(address, guard.Intranet)
	if err == nil {
		v.URL = u.String()
		v.Addresses, err = addressesOf(ctx, g, u, resolve)
		_, publicErr := g.Check(address, guard.Public)
		v.Opened = err == nil && (publicErr != nil || slices.ContainsFunc(v.Addresses, g.Opens))
	}
	if refusal := reason.Of(err); refusal != nil {
		v.Reason, v.Rule = refusal.Code, refusal.Rule
		err = nil
	}
	v.Allowed = v.Reason == ""
	return v, err
}

// addressesOf returns a URL's addresses. Without resolve, only a literal address is known.
func addressesOf(ctx context.Context, g *guard.Guard, u weburl.URL, resolve bool) ([]netip.Addr, error) {
	if !resolve {
		if addr, err := netip.ParseAddr(u.Hostname()); err == nil {
			return []netip.Addr{addr}, nil
		}
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	addresses, err := g.Lookup(ctx, u, guard.Intranet)
	if errors.Is(err, context.DeadlineExceeded) {
		err = reason.New(reason.DNSFailed, guard.RuleDNSTemporary)
	}
	return addresses, err
}

func (v *urlVerdict) explanation(proxyResolves bool) string {
	switch {
	case v.Opened:
		return "The address is private, and BALEEN_ALLOW_CIDRS opens it."
	case len(v.Addresses) > 0:
		return fmt.Sprintf("Every address is public: %v.", v.Addresses)
	case proxyResolves:
		return "The name was not looked up. With BALEEN_PROXY_SEND_NAMES, only the proxy judges the names that it gets."
	default:
		return "The name was not looked up. A fetch also judges its addresses, and so does --resolve."
	}
}
