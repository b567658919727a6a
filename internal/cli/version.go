package cli

import (
	"runtime"

	"github.com/spf13/cobra"

	"baleen/internal/config"
	"baleen/internal/run"
	"baleen/pkg/extract"
)

func (a *app) versionCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "version", Short: "Show the versions of Baleen and its parts", Args: takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			platform := runtime.GOOS + "/" + runtime.GOARCH
			versions := struct {
				Baleen    string `json:"baleen"`
				Extractor string `json:"extractor"`
				Format    int    `json:"formatVersion"`
				Go        string `json:"go"`
			}{config.Version, extract.Version, run.FormatVersion, runtime.Version() + " " + platform}
			if a.json {
				return a.printJSON(versions)
			}
			return writeFields(a.stdout, versions)
		},
	}
	a.jsonFlag(cmd, "the versions as JSON")
	return cmd
}
