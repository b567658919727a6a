package body

import (
	"baleen/internal/ops"
	"baleen/internal/ops/webhook"
	"baleen/internal/run"
	"baleen/internal/run/collection"
)

// Definition is the body of PUT /v1/collections/{name}, and an entry of a file of collections.
type Definition struct {
	URL string `json:"url,omitempty" doc:"One seed. It goes before those in urls."`
	run.Request
	Every   collection.Schedule `json:"every,omitempty" doc:"A period such as 6h, or a cron line."`
	Keep    int                 `json:"keep,omitempty" doc:"How many runs to keep. 7 unless given."`
	Headers Headers             `json:"headers,omitempty" doc:"Sent to the seeds' origin alone, and stored sealed."`
	Webhook *webhook.Target     `json:"webhook,omitempty" doc:"Told of the end of each refresh."`
}

// Named returns the definition as the operations take it.
func (d *Definition) Named(name string) ops.Definition {
	settings := collection.Settings{Request: d.Request, Every: d.Every, Keep: d.Keep}
	if d.URL != "" {
		settings.Request.URLs = append([]string{d.URL}, d.URLs...)
	}
	return ops.Definition{Name: name, Settings: settings, Header: d.Headers.Header(), Webhook: d.Webhook}
}

// CollectionList is a tenant's collections, by name.
type CollectionList struct {
	Collections []collection.Collection `json:"collections" nullable:"false"`
}

// RefreshRequest is the body of POST /v1/webhooks/refresh.
type RefreshRequest struct {
	Collection string `json:"collection" doc:"The collection's name."`
}
