package middleware

import (
	"net/http"
	"strings"

	"baleen/internal/apierr"
)

func (c *chain) noRoute(w http.ResponseWriter, r *http.Request) {
	var allowed []string
	other := *r
	for _, method := range methods {
		other.Method = method
		if _, pattern := c.mux.Handler(&other); pattern != "/" {
			allowed = append(allowed, method)
		}
	}
	err := apierr.Errorf(apierr.NotFound, "there is no such route; /v1/openapi.json lists them")
	if len(allowed) > 0 {
		w.Header().Set("Allow", strings.Join(allowed, ", "))
		err = apierr.Errorf(apierr.WrongMethod, "this route takes %s", strings.Join(allowed, " or "))
	}
	c.NoRoute(w, r, Explain(r.Context(), c.Authz, err))
}
