package run

import "errors"

// LinkStyle says how Markdown gives a link. The empty one is LinksInline.
type LinkStyle string

// The styles.
const (
	LinksInline LinkStyle = "inline"
	LinksText   LinkStyle = "text"
)

// Validate refuses an unknown style.
func (s LinkStyle) Validate() error {
	if s != "" && s != LinksInline && s != LinksText {
		return errors.New("links must be inline or text")
	}
	return nil
}
