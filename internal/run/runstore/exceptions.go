package runstore

import (
	"context"
	"fmt"
	"strings"

	"baleen/internal/run/exception"
)

// ExceptionsPrefix is where the system bucket has a tenant's exceptions, each under its ID.
func ExceptionsPrefix(tenant string) string { return "exceptions/" + tenant + "/" }

// ExceptionIDs returns the IDs of a tenant's exceptions, in byte order, by their site's tag.
func (s *Store) ExceptionIDs(ctx context.Context, tenant string) (map[string][]exception.ID, error) {
	prefix := ExceptionsPrefix(tenant)
	bySite := map[string][]exception.ID{}
	for key, err := range s.System().List(ctx, prefix, "") {
		if ignoreNotFound(err) != nil {
			return nil, fmt.Errorf("listing the exceptions: %w", err)
		}
		if id := exception.ID(strings.TrimPrefix(key, prefix)); id.Valid() {
			bySite[id.SiteTag()] = append(bySite[id.SiteTag()], id)
		}
	}
	return bySite, nil
}
