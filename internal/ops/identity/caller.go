// Package identity says who made a request, and carries that in its context.
package identity

import (
	"context"
	"net/netip"
)

// TenantHeader names the tenant that the operator acts for.
const TenantHeader = "X-Tenant"

// Role is what a caller may do within a tenant.
type Role string

// The roles. Nobody is that of a caller who has not signed in.
const (
	Nobody Role = ""
	Viewer Role = "viewer"
	Admin  Role = "admin"
	// Reviewer may read flagged text and excuse it. An admin may not, since agents hold that role.
	Reviewer Role = "reviewer"
)

// Covers says whether r may do all that need may.
func (r Role) Covers(need Role) bool {
	return r == need || need == Nobody || need == Viewer && (r == Admin || r == Reviewer)
}

// Method is how a caller was recognised.
type Method string

// The methods.
const (
	ByToken     Method = "token"
	ByCookie    Method = "cookie"
	BySignature Method = "signature"
	// Anonymous is the method of every caller when there are no tokens and no OIDC.
	Anonymous Method = "anonymous"
)

// Caller is who made a request.
type Caller struct {
	// Name is that of a token or a person. It holds no secret.
	Name   string `json:"name"`
	Tenant string `json:"tenant"`
	Role   Role   `json:"role" enum:"viewer,admin,reviewer"`
	Method Method `json:"method" enum:"token,cookie,anonymous"`
	// Operator says that the caller may act for any tenant.
	Operator bool `json:"operator,omitempty"`
	// AlsoReviewer is for a person who signed in with both the admin's and the reviewer's role.
	AlsoReviewer bool `json:"alsoReviewer,omitempty"`

	Address   string `json:"-"`
	RequestID string `json:"-"`
}

// May says whether the caller may do what a role may.
func (c Caller) May(need Role) bool { return c.Role.Covers(need) || need == Reviewer && c.AlsoReviewer }

// Client is what rate limits count by: a token or a person, or else an address.
func (c Caller) Client() string {
	if c.Method == "" || c.Method == Anonymous {
		return network(c.Address)
	}
	return c.Name
}

type callerKey struct{}

// With returns a context that carries the caller.
func With(ctx context.Context, c Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, c)
}

// From returns the context's caller. Without one, its role is Nobody.
func From(ctx context.Context) Caller {
	c, _ := ctx.Value(callerKey{}).(Caller)
	return c
}

// network widens an IPv6 address to its /64, all of which one subscriber holds.
func network(address string) string {
	if addr, err := netip.ParseAddr(address); err == nil && addr.Is6() {
		return netip.PrefixFrom(addr, 64).Masked().String()
	}
	return address
}
