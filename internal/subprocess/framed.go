package subprocess

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"net/textproto"
	"time"

	"baleen/internal/subprocess/frame"
)

const smallFrame = 64 << 10

// Framed is a long-lived process that greets with a frame, and then answers each frame with another.
// The body of a frame from it lasts until the next call. After any error, Stop it.
type Framed struct {
	*Process
	// requests joins the parts of a small frame, so that the child wakes once for it.
	requests *bufio.Writer
	replies  *frame.Reader
	order    textproto.Pipeline
}

// StartFramed runs a command whose frames may have bodies of up to maxReply bytes.
func (g *Group) StartFramed(argv []string, maxReply int) (*Framed, error) {
	p, err := g.Start(argv)
	if err != nil {
		return nil, err
	}
	enlargePipe(p.stdin)
	return &Framed{
		Process: p, requests: bufio.NewWriterSize(p.stdin, smallFrame),
		replies: frame.NewReader(bufio.NewReader(p.stdout), maxReply),
	}, nil
}

// Greeting waits for the first frame.
func (f *Framed) Greeting(ctx context.Context, timeout time.Duration) (frame.Frame, error) {
	return within(ctx, f.Process, timeout, f.receive)
}

// Exchange is Caller.Exchange, for a process that has one caller at a time.
func (f *Framed) Exchange(ctx context.Context, timeout time.Duration, body []byte, suffix string) (frame.Frame, error) {
	caller := f.NewCaller()
	defer caller.Release()
	return caller.Exchange(ctx, timeout, body, suffix)
}

// Caller is one of several users of a process. Their frames are sent without waiting for each other's replies.
type Caller struct {
	process *Framed
	// release is nil unless the caller holds a reply.
	release func()
}

// NewCaller returns a Caller, which must be released.
func (f *Framed) NewCaller() *Caller { return &Caller{process: f} }

// Exchange sends body and suffix as one frame, and returns the reply. The timeout and ctx count only once all earlier
// frames are answered, so that a caller who waits cannot end the process at another's cost.
// It reads only after it has written: a child that answers before it has read all is at fault.
//
// No later reply is read until Release or this caller's next Exchange. So a caller that stops the process for a bad
// reply keeps all others from trusting it.
func (c *Caller) Exchange(ctx context.Context, timeout time.Duration, body []byte, suffix string) (frame.Frame, error) {
	c.Release()
	f := c.process
	request := frame.Frame{Body: body}
	_, _ = rand.Read(request.Nonce[:]) // never fails
	id := f.order.Next()
	sent := make(chan error, 1)
	go func() {
		f.order.StartRequest(id)
		defer f.order.EndRequest(id)
		sent <- f.send(request, suffix)
	}()

	f.order.StartResponse(id)
	c.release = func() { f.order.EndResponse(id) }
	return within(ctx, f.Process, timeout, func() (frame.Frame, error) {
		if err := <-sent; err != nil {
			return frame.Frame{}, ErrBrokenPipe
		}
		reply, err := f.receive()
		if err == nil && reply.Nonce != request.Nonce {
			return frame.Frame{}, ErrWrongNonce
		}
		return reply, err
	})
}

// Release lets the next reply be read.
func (c *Caller) Release() {
	if c.release != nil {
		c.release()
		c.release = nil
	}
}

func (f *Framed) send(request frame.Frame, suffix string) error {
	if err := write(f.requests, request.Parts(suffix)); err != nil {
		return err
	}
	return f.requests.Flush()
}

func (f *Framed) receive() (frame.Frame, error) {
	reply, err := f.replies.Next()
	switch {
	case errors.Is(err, frame.ErrTooLarge):
		return reply, ErrOutputTooLarge
	case err != nil:
		return reply, ErrBrokenPipe
	}
	return reply, nil
}
