// Package pdfium reads a PDF's pages as plain data, and decides which of their glyphs a reader sees.
// It runs PDFium as WebAssembly, with no access to files, in a new instance for each document.
package pdfium

import (
	"context"
	"fmt"
	"io"

	gopdfium "github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// Engine is PDFium, compiled. It opens one document at a time.
type Engine struct{ pool gopdfium.Pool }

// NewEngine compiles PDFium, which takes seconds unless cacheDir holds the result of an earlier time.
// The cache is machine code, so no one else may be able to write there. An empty cacheDir keeps nothing.
func NewEngine(cacheDir string) (*Engine, error) {
	// WithCloseOnContextDone would make PDFium five times slower. The process is killed at a deadline instead.
	config := wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling)
	if cacheDir != "" {
		cache, err := wazero.NewCompilationCacheWithDir(cacheDir)
		if err != nil {
			return nil, fmt.Errorf("opening the cache of compiled code: %w", err)
		}
		config = config.WithCompilationCache(cache)
	}
	pool, err := webassembly.Init(webassembly.Config{
		Context: context.Background(), MaxTotal: 1, RuntimeConfig: config, Stdout: io.Discard, Stderr: io.Discard,
		FSConfig: wazero.NewFSConfig(), // The default mounts the root folder.
	})
	if err != nil {
		return nil, fmt.Errorf("compiling PDFium: %w", err)
	}
	return &Engine{pool}, nil
}
