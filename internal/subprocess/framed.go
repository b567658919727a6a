package subprocess

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"time"

	"baleen/internal/subprocess/frame"
)

// Framed is a long-lived process that greets with a frame, and then answers each frame with another.
// The body of a frame from it lasts until the next call. After any error, Stop it.
type Framed struct {
	*Process
	replies *frame.Reader
}

// StartFramed runs a command whose frames may have bodies of up to maxReply bytes.
func (g *Group) StartFramed(argv []string, maxReply int) (*Framed, error) {
	p, err := g.Start(argv)
	if err != nil {
		return nil, err
	}
	enlargePipe(p.stdin)
	return &Framed{Process: p, replies: frame.NewReader(bufio.NewReader(p.stdout), maxReply)}, nil
}

// Greeting waits for the first frame.
func (f *Framed) Greeting(ctx context.Context, timeout time.Duration) (frame.Frame, error) {
	return within(ctx, f.Process, timeout, f.receive)
}

// Exchange sends body and suffix as one frame, and returns the reply.
// It reads only after it has written: a child that answers before it has read all is at fault.
func (f *Framed) Exchange(ctx context.Context, timeout time.Duration, body []byte, suffix string) (frame.Frame, error) {
	request := frame.Frame{Body: body}
	_, _ = rand.Read(request.Nonce[:]) // never fails
	return within(ctx, f.Process, timeout, func() (frame.Frame, error) {
		if err := f.write(request.Parts(suffix)); err != nil {
			return frame.Frame{}, ErrBrokenPipe
		}
		reply, err := f.receive()
		if err == nil && reply.Nonce != request.Nonce {
			return frame.Frame{}, ErrWrongNonce
		}
		return reply, err
	})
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
