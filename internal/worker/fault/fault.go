// Package fault turns a panic into a value, so that it fails one job and not the worker.
package fault

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

// Panic is what may be logged of a panic. It holds no remote text.
type Panic struct{ What, Stack string }

func (p *Panic) Error() string { return "panic: " + p.What }

// Catch runs work, and returns its panic or nil. A goroutine that reads a site's bytes for a job must use it,
// and the job then panics with the result.
func Catch(work func()) (caught *Panic) {
	defer func() {
		switch value := recover().(type) {
		case nil:
		case *Panic:
			caught = value
		case runtime.Error:
			caught = &Panic{What: value.Error(), Stack: string(debug.Stack())}
		default: // the value itself may quote the page
			caught = &Panic{What: fmt.Sprintf("%T", value), Stack: string(debug.Stack())}
		}
	}()
	work()
	return nil
}
