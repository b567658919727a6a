package browser

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
)

// maxMessage bounds one message from the browser. The largest is a page's snapshot.
const maxMessage = 64 << 20

var (
	errClosed          = errors.New("the browser has gone")
	errMessageTooLarge = errors.New("the browser sent too large a message")
)

// params are the arguments of a command.
type params map[string]any

// message is a reply or an event: https://chromedevtools.github.io/devtools-protocol/
type message struct {
	ID      int             `json:"id"`
	Session string          `json:"sessionId"`
	Method  string          `json:"method"`
	Params  json.RawMessage `json:"params"`
	Result  json.RawMessage `json:"result"`
	// Error is not read, since it may quote the page.
	Error *struct{} `json:"error"`
}

// conn speaks the DevTools protocol over a pair of pipes, in which each message ends with a NUL.
// It is safe for concurrent use.
type conn struct {
	writing sync.Mutex
	out     io.Writer
	// closed is closed when no more messages come, and err then says why.
	closed chan struct{}
	err    error

	mu      sync.Mutex
	lastID  int
	waiting map[int]chan *message
}

func newConn(out io.Writer) *conn {
	return &conn{out: out, closed: make(chan struct{}), waiting: map[int]chan *message{}}
}

// read passes on replies and events until the pipe ends. onEvent must not wait for a reply.
func (c *conn) read(in io.Reader, onEvent func(*message)) {
	defer close(c.closed)
	messages := bufio.NewScanner(in)
	messages.Buffer(make([]byte, 64<<10), maxMessage)
	messages.Split(splitAtNUL)
	for messages.Scan() {
		m := new(message)
		if json.Unmarshal(messages.Bytes(), m) != nil {
			break
		}
		if m.Method != "" {
			onEvent(m)
		} else if reply := c.forget(m.ID); reply != nil {
			reply <- m
		}
	}
	c.err = errClosed
	if errors.Is(messages.Err(), bufio.ErrTooLong) {
		c.err = errMessageTooLarge
	}
}

func splitAtNUL(data []byte, _ bool) (advance int, token []byte, err error) {
	if before, _, found := bytes.Cut(data, []byte{0}); found {
		return len(before) + 1, before, nil
	}
	return 0, nil, nil
}

func (c *conn) forget(id int) chan *message {
	c.mu.Lock()
	defer c.mu.Unlock()
	reply := c.waiting[id]
	delete(c.waiting, id)
	return reply
}

// call runs a command in a session, or in the browser's own if that is "". It decodes the result unless that is nil.
func (c *conn) call(ctx context.Context, session, method string, args params, result any) error {
	reply := make(chan *message, 1)
	id := c.write(session, method, args, reply)
	defer c.forget(id)
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-c.closed:
		return c.err
	case m := <-reply:
		if m.Error != nil {
			return fmt.Errorf("the browser refused %s", method)
		}
		if result == nil {
			return nil
		}
		return json.Unmarshal(m.Result, result)
	}
}

// send runs a command whose outcome does not matter.
func (c *conn) send(session, method string, args params) { c.write(session, method, args, nil) }

func (c *conn) write(session, method string, args params, reply chan *message) (id int) {
	c.mu.Lock()
	c.lastID++
	id = c.lastID
	if reply != nil {
		c.waiting[id] = reply
	}
	c.mu.Unlock()

	data, _ := json.Marshal(struct { // plain values
		ID      int    `json:"id"`
		Session string `json:"sessionId,omitempty"`
		Method  string `json:"method"`
		Params  params `json:"params,omitempty"`
	}{id, session, method, args})
	c.writing.Lock()
	defer c.writing.Unlock()
	_, _ = c.out.Write(append(data, 0)) // If the browser has gone, read finds that out.
	return id
}
