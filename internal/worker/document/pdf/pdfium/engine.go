// Package pdfium reads a PDF's pages as plain data, and decides which of their glyphs a reader sees.
// It runs PDFium as WebAssembly, with no access to files, in a new instance for each document.
package pdfium

import (
	"context"
	"fmt"
	"io"
	"slices"

	gopdfium "github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// Engine is PDFium, compiled. It opens one document at a time.
type Engine struct {
	pool gopdfium.Pool
	// started is the module of the latest instance.
	started api.Module
}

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
	e := &Engine{}
	listeners := experimental.FunctionListenerFactoryFunc(e.listen)
	ctx := experimental.WithFunctionListenerFactory(context.Background(), listeners)
	ctx = experimental.WithMemoryAllocator(ctx, allocator())
	pool, err := webassembly.Init(webassembly.Config{
		Context: ctx, MaxTotal: 1, RuntimeConfig: config, Stdout: io.Discard, Stderr: io.Discard,
		FSConfig: wazero.NewFSConfig(), // The default mounts the root folder.
	})
	if err != nil {
		return nil, fmt.Errorf("compiling PDFium: %w", err)
	}
	e.pool = pool
	return e, nil
}

// listen learns the module of each new instance from its first call, since go-pdfium does not hand it out.
func (e *Engine) listen(function api.FunctionDefinition) experimental.FunctionListener {
	if !slices.Contains(function.ExportNames(), "FPDF_InitLibrary") {
		return nil
	}
	return experimental.FunctionListenerFunc(
		func(_ context.Context, wasm api.Module, _ api.FunctionDefinition, _ []uint64, _ experimental.StackIterator) {
			e.started = wasm
		})
}
