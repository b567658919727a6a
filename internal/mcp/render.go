package mcp

import "baleen/internal/run"

type renderInput struct {
	Render  string `json:"render,omitempty" jsonschema:"When to use a browser: auto (default), always or never."`
	WaitFor string `json:"waitFor,omitempty" jsonschema:"Use a browser, and wait for a CSS selector or a time such as 2s."`
}

func (in renderInput) apply(options run.PageOptions) run.PageOptions {
	options.Render, options.WaitFor = run.Render(in.Render), in.WaitFor
	return options
}
