package cli

import (
	"encoding"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"baleen/internal/run"
)

// amount is the flag for a size or a duration. Zero stands for "not set" in a request, so it cannot be asked for.
type amount[T ~int64] struct{ value *T }

func (f amount[T]) Set(text string) error {
	if err := any(f.value).(encoding.TextUnmarshaler).UnmarshalText([]byte(text)); err != nil {
		return err
	}
	if *f.value == 0 {
		return errors.New("it must be more than 0")
	}
	return nil
}

func (f amount[T]) String() string {
	if *f.value == 0 {
		return ""
	}
	return fmt.Sprint(*f.value)
}

func (amount[T]) Type() string { return "amount" }

// choice is the flag for one of a closed set, in any case.
type choice[T ~string] struct {
	value   *T
	allowed []T
}

func (f choice[T]) Set(text string) (err error) {
	*f.value, err = pick(text, f.allowed)
	return err
}

func (f choice[T]) String() string { return string(*f.value) }

func (choice[T]) Type() string { return "choice" }

func pick[T ~string](text string, allowed []T) (T, error) {
	at := slices.IndexFunc(allowed, func(name T) bool { return strings.EqualFold(string(name), strings.TrimSpace(text)) })
	if at < 0 {
		return "", errors.New("choose from " + strings.Join(names(allowed), ", "))
	}
	return allowed[at], nil
}

func names[T ~string](values []T) (list []string) {
	for _, value := range values {
		list = append(list, string(value))
	}
	return list
}

func choiceFlag[T ~string](cmd *cobra.Command, value *T, name, usage string, allowed ...T) {
	cmd.Flags().Var(choice[T]{value, allowed}, name, usage)
	completeFlag(cmd, name, allowed)
}

func completeFlag[T ~string](cmd *cobra.Command, name string, values []T) {
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(names(values), cobra.ShellCompDirectiveNoFileComp))
}

// listFlag may be repeated. Commas do not split it, as they belong to patterns and selectors.
func listFlag(cmd *cobra.Command, list *run.Strings, name, usage string) {
	cmd.Flags().StringArrayVar((*[]string)(list), name, nil, usage+" (repeatable)")
}

func pageFlags(cmd *cobra.Command, o *run.PageOptions) {
	cmd.Flags().BoolVar(&o.FullPage, "full-page", false, "keep all visible text, not only the main content")
	cmd.Flags().BoolVar(&o.Images, "images", false, "keep images")
	linksFlag(cmd, &o.Links)
	listFlag(cmd, &o.Select, "select", "keep only the elements that match this `CSS` selector")
	listFlag(cmd, &o.Drop, "drop", "leave out the elements that match this `CSS` selector")
	cmd.Flags().BoolVar(&o.PreferMarkdown, "prefer-markdown", false, "use a site's own Markdown where it offers some")
	choiceFlag(cmd, &o.Render, "render", "`WHEN` to read a page in a browser: auto (the default), always or never",
		run.Renders()...)
	cmd.Flags().StringVar(&o.WaitFor, "wait-for", "", "render, and wait for `THIS`: a CSS selector, or a time such as 2s")
	cmd.Flags().BoolVar(&o.OCRLayer, "ocr-layer", false, "keep the invisible text that OCR put over a scanned PDF page")
	cmd.Flags().IntVar(&o.PDFPages, "pdf-pages", 0, "read only the first `N` pages of a PDF")
}

func linksFlag(cmd *cobra.Command, style *run.LinkStyle) {
	choiceFlag(cmd, style, "links", "give links in this `STYLE`: inline (the default), or text without their addresses",
		run.LinksInline, run.LinksText)
}

func headerFlag(cmd *cobra.Command, headers *[]string) {
	cmd.Flags().StringArrayVarP(headers, "header", "H", nil,
		"send this `HEADER` to the URL's origin only: \"Name: value\", or @FILE with one on each line (repeatable)")
}

func (a *app) jsonFlag(cmd *cobra.Command, what string) {
	cmd.Flags().BoolVar(&a.json, "json", false, "print "+what)
}
