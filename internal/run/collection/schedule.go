package collection

import (
	"errors"
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // for CRON_TZ, as the image has no zone files

	"github.com/robfig/cron/v3"

	"baleen/internal/run"
)

const (
	minPeriod        = time.Minute
	maxScheduleBytes = 200
)

var errNoSchedule = errors.New(`every must be a period such as 6h or 7d, or a cron line such as "0 3 * * *"`)

// Schedule is a period from one start to the next, or a cron line, which is in UTC unless it starts with CRON_TZ=.
type Schedule string

// String returns the schedule on one line.
func (s Schedule) String() string { return strings.Join(strings.Fields(string(s)), " ") }

// Validate names the mistake in a schedule. The empty one has none.
func (s Schedule) Validate() error {
	if s == "" {
		return nil
	}
	parsed, err := s.parse()
	if err == nil && parsed.Next(time.Now()).IsZero() {
		return errors.New("every: the cron line names a day that never comes")
	}
	return err
}

// Next returns the first time after a start, or the zero time if there is none.
func (s Schedule) Next(started time.Time) time.Time {
	parsed, err := s.parse()
	if err != nil {
		return time.Time{}
	}
	return parsed.Next(started.UTC()).UTC()
}

func (s Schedule) parse() (cron.Schedule, error) {
	text := s.String()
	words := strings.Fields(text)
	var period run.Duration
	switch {
	case period.UnmarshalText([]byte(text)) == nil && len(words) <= 2:
		return atLeastMinPeriod(cron.Every(time.Duration(period)))
	case len(text) > maxScheduleBytes, len(words) < 2 && !strings.HasPrefix(text, "@"):
		return nil, errNoSchedule // the library panics on a lone CRON_TZ=
	}
	parsed, err := cron.ParseStandard(text)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errNoSchedule, err)
	}
	return atLeastMinPeriod(parsed)
}

func atLeastMinPeriod(schedule cron.Schedule) (cron.Schedule, error) {
	if period, ok := schedule.(cron.ConstantDelaySchedule); ok && period.Delay < minPeriod {
		return nil, errors.New("every must be at least a minute; give a unit, as in 6h or 7d")
	}
	return schedule, nil
}
