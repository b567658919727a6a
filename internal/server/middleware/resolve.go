package middleware

import (
	"net/http"
	"strings"

	"baleen/internal/ops/authz"
	"baleen/internal/ops/tenantops"
)

// ResolveRun replaces a collection's name, or latest, in the {id} of a path with the id of the run that it stands for.
func ResolveRun(r *http.Request, operations *authz.Service) error {
	resolve := tenantops.Resolve
	if strings.HasSuffix(r.URL.Path, "/cancel") || r.URL.Query().Get("wait") != "" {
		resolve = tenantops.ResolveRunning
	}
	runID, err := resolve(r.Context(), operations, r.PathValue("id"))
	if err != nil {
		return err
	}
	r.SetPathValue("id", runID)
	return nil
}
