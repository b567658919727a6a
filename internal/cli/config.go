package cli

import (
	"fmt"
	"strings"

	"github.com/caarlos0/env/v11"
	"github.com/spf13/cobra"

	"baleen/internal/config"
	"baleen/internal/service/rawdir"
)

type settingInForce struct {
	config.Setting
	Value string `json:"value"`
	// Set says that the environment gives the value.
	Set bool `json:"set"`
}

func (a *app) configCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "config", Short: "Check the settings, and show the values in force without their secrets", Args: takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			loaded, err := a.settings(false)
			if err != nil {
				return err
			}
			if _, err := rawdir.Open(loaded); err != nil {
				return err
			}
			given := env.ToMap(a.environ)
			var settings []settingInForce
			for _, s := range loaded.List() {
				settings = append(settings, settingInForce{s, s.Value(), strings.TrimSpace(given[s.Name]) != ""})
			}
			if a.json {
				return a.printJSON(map[string]any{"settings": settings, "unknown": config.Unknown(a.environ)})
			}
			return a.printSettings(settings)
		},
	}
	a.jsonFlag(cmd, "each setting as JSON, with its default and its meaning")
	return cmd
}

func (a *app) printSettings(settings []settingInForce) error {
	var out strings.Builder
	for i, s := range settings {
		if i == 0 || s.Group != settings[i-1].Group {
			fmt.Fprintf(&out, "\n# %s\n", s.Group)
		}
		line := s.Name + "=" + s.Value
		if s.Set {
			line = fmt.Sprintf("%-46s  # from the environment", line)
		}
		out.WriteString(line + "\n")
	}
	_, err := fmt.Fprint(a.stdout, out.String()[1:])
	return err
}
