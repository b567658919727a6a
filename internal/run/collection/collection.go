// Package collection defines a collection: a name, a saved request, and one address that holds the accepted pages of
// its current run.
package collection

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"baleen/internal/run"
)

// Limits on collections.
const (
	DefaultKeep = 7
	MaxKeep     = 1000
	// MaxPerTenant bounds a listing, which reads every collection.
	MaxPerTenant = 1000
)

// Latest stands for the newest run wherever a name may, so no collection has it.
const Latest = "latest"

// NameRule says what ValidName asks for.
const NameRule = `a collection's name is 1 to 40 of a-z, 0-9 and -, has no - at either end, ` +
	`and is neither "latest" nor a run's id`

var namePattern = regexp.MustCompile(`^[a-z0-9]([a-z0-9-]{0,38}[a-z0-9])?$`)

// ValidName says whether a name can be a collection's.
func ValidName(name string) bool {
	return namePattern.MatchString(name) && name != Latest && !run.ValidID(name)
}

// Ref names a collection.
type Ref struct {
	Tenant string `json:"tenant"`
	Name   string `json:"name"`
}

// Settings are what a caller chooses for a collection. They hold no secret.
type Settings struct {
	Request run.Request `json:"request"`
	// Every is empty for a collection that is refreshed only on demand.
	Every Schedule `json:"every,omitempty"`
	// Keep is how many of the newest runs are kept. The current run is kept in any case.
	Keep int `json:"keep"`
}

// WithDefaults fills in what the caller left out.
func (s Settings) WithDefaults() Settings {
	s.Request = s.Request.WithDefaults()
	s.Keep = cmp.Or(s.Keep, DefaultKeep)
	return s
}

// Validate names the first mistake in settings that have their defaults.
func (s Settings) Validate() error {
	switch {
	case s.Request.Since != "":
		return errors.New("a collection takes no since: each refresh starts from its current run")
	case s.Request.Lifetime != 0:
		return errors.New("a collection takes no lifetime: keep says how many runs stay")
	case s.Request.Sample != 0:
		return errors.New("a collection takes no sample: maxPages limits its pages")
	case s.Keep < 1 || s.Keep > MaxKeep:
		return fmt.Errorf("keep must be from 1 to %d", MaxKeep)
	}
	if err := s.Every.Validate(); err != nil {
		return err
	}
	return s.Request.Validate()
}

// Collection is what callers see of a collection.
type Collection struct {
	Ref
	Settings
	// LoginHeaders are the names of the headers that go to the seeds' origin.
	LoginHeaders []string `json:"loginHeaders,omitempty"`
	HasWebhook   bool     `json:"hasWebhook,omitempty"`
	// Location is the address in an S3 store. The pages are in its accepted/.
	Location  string    `json:"location,omitempty"`
	CreatedAt time.Time `json:"createdAt"`

	// Current is the run whose accepted pages the address holds, and which the name stands for.
	Current Refresh `json:"current,omitzero"`
	// Last is the newest refresh that has ended. It is not Current if it was cut short, or lost pages.
	Last Refresh `json:"last,omitzero"`
	// LosingSince is the end of the first refresh, of those in a row, that lost most of Current's pages.
	LosingSince time.Time `json:"losingSince,omitzero"`
	// Refreshing is the id of the run under way.
	Refreshing string `json:"refreshing,omitempty"`
	// StartedAt is when the newest refresh began.
	StartedAt time.Time `json:"startedAt,omitzero"`
	// NextAt is when the schedule next calls for a refresh.
	NextAt time.Time `json:"nextAt,omitzero"`
	// Outdated says that no refresh has begun since the request or the login was set, or a change of the site
	// was reported.
	Outdated bool `json:"outdated,omitempty"`
	// Runs are the ids of the kept runs that have ended, oldest first.
	Runs     []string `json:"runs,omitempty"`
	Removing bool     `json:"removing,omitempty"`
	// Damage says, in a list, why nothing else is known of the collection.
	Damage string `json:"damage,omitempty"`
}

// Refresh is how one of a collection's runs ended.
type Refresh struct {
	Run     string     `json:"runId"`
	Status  run.Status `json:"status"`
	Limit   run.Limit  `json:"limit,omitempty"`
	Pages   int        `json:"pages"`
	EndedAt time.Time  `json:"endedAt,omitzero"`
	// Lost counts the pages of the current run that it could not get, if it was passed over for that.
	Lost int `json:"lost,omitempty"`
}

// Status says in a word how the collection stands: as its newest refresh does, if it has had one.
func (c *Collection) Status() string {
	switch {
	case c.Damage != "":
		return string(run.Damaged)
	case c.Removing:
		return "REMOVING"
	case c.Refreshing != "":
		return string(run.Running)
	case c.Last.Lost > 0:
		return string(run.RunFailed)
	default:
		return cmp.Or(string(c.Last.Status), "NEW")
	}
}

// Configure replaces the settings.
func (c *Collection) Configure(s Settings) {
	c.Outdated = c.Outdated || !run.Same(c.Request, s.Request)
	c.Settings = s
	c.plan()
}

func (c *Collection) plan() {
	c.NextAt = time.Time{}
	if !c.StartedAt.IsZero() {
		c.NextAt = c.Every.Next(c.StartedAt)
	}
}

// Due says whether a frontier should start a refresh. Times that were missed count as one.
func (c *Collection) Due(now time.Time) bool {
	return c.Outdated || !c.NextAt.IsZero() && !now.Before(c.NextAt)
}

// Begin notes the start of a refresh.
func (c *Collection) Begin(runID string, now time.Time) {
	c.Refreshing = runID
	c.StartedAt = now.UTC()
	c.Outdated = false
	c.plan()
}

// Adopts says whether the run of a refresh becomes the current one, given what Lost returned for it. A run that was
// cut short lacks pages that the site still has. But a site may have outgrown its time for good, so only the first
// such run in a row is passed over.
func (c *Collection) Adopts(info *run.Info, lost int) bool {
	switch {
	case info.Status == run.Cancelled, info.Status == run.Damaged, lost > 0:
		return false
	case info.Limit == run.LimitDuration:
		return c.Current.Run == "" || c.Last.Limit == run.LimitDuration
	default:
		return true
	}
}

// End notes the end of the refresh under way. It ignores any other run, so it is harmless to repeat.
func (c *Collection) End(info *run.Info, lost int) {
	if c.Refreshing != info.ID {
		return
	}
	ended := Refresh{
		Run: info.ID, Status: info.Status, Limit: info.Limit, Pages: info.Counts.Accepted, EndedAt: info.EndedAt,
		Lost: lost,
	}
	switch {
	case c.Adopts(info, lost):
		c.Current, c.LosingSince = ended, time.Time{}
	case lost > 0 && c.LosingSince.IsZero():
		c.LosingSince = info.EndedAt
	}
	c.Last = ended
	c.Refreshing = ""
	c.Runs = append(c.Runs, info.ID)
}

// Surplus returns the runs that are no longer to be kept.
func (c *Collection) Surplus() []string {
	older := slices.Clone(c.Runs[:max(len(c.Runs)-c.Keep, 0)])
	return slices.DeleteFunc(older, func(id string) bool { return id == c.Current.Run })
}
