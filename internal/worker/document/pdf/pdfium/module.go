package pdfium

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode/utf16"

	"github.com/tetratelabs/wazero/api"

	"baleen/internal/worker/document"
)

// handle is a pointer into PDFium's memory, or any other argument of its functions.
type handle = uint64

// module calls PDFium's C functions, which https://pdfium.googlesource.com/pdfium/+/main/public documents.
// go-pdfium's own wrappers allocate for each result and keep a UUID for each object of a document, which
// for calls made on every glyph costs more than the parsing.
//
// A call that fails panics with a fault, since the instance is of no use afterwards. See catch.
type module struct {
	wasm      api.Module
	memory    api.Memory
	functions map[string]api.Function
	stack     [12]uint64
	// out is where functions write their results.
	out handle
}

const outBytes = 1024

type fault struct{ error }

// catch, when deferred, turns a fault into an error.
func catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case fault:
		*err = cause.error
	default:
		panic(cause)
	}
}

func newModule(wasm api.Module) *module {
	m := &module{wasm: wasm, memory: wasm.Memory(), functions: map[string]api.Function{}}
	m.out = m.malloc(outBytes)
	return m
}

func (m *module) invoke(name string, args []handle) uint64 {
	function := m.functions[name]
	if function == nil {
		function = m.wasm.ExportedFunction(name)
		m.functions[name] = function
	}
	copy(m.stack[:], args)
	if err := function.CallWithStack(context.Background(), m.stack[:]); err != nil {
		panic(fault{fmt.Errorf("calling %s: %w", name, err)})
	}
	return m.stack[0]
}

// call is for a function that returns a pointer, an unsigned number or nothing.
func (m *module) call(name string, args ...handle) handle {
	return handle(uint32(m.invoke(name, args)))
}

func (m *module) int(name string, args ...handle) int { return int(int32(m.invoke(name, args))) }

func (m *module) ok(name string, args ...handle) bool { return m.int(name, args...) > 0 }

// count is for a function that returns a number of things, or -1.
func (m *module) count(name string, args ...handle) handle {
	return handle(max(m.int(name, args...), 0))
}

func (m *module) malloc(size int) handle {
	pointer := m.call("malloc", handle(max(size, 1)))
	if pointer == 0 {
		panic(fault{document.ErrMemory})
	}
	return pointer
}

// store copies data to memory that the caller must free.
func (m *module) store(data []byte) handle {
	pointer := m.malloc(len(data))
	copy(m.bytes(pointer, len(data)), data)
	return pointer
}

// storeUTF16 is store for ASCII text that PDFium takes as UTF-16.
func (m *module) storeUTF16(ascii string) handle {
	data := make([]byte, 2*len(ascii)+2)
	for i := range len(ascii) {
		data[2*i] = ascii[i]
	}
	return m.store(data)
}

// bytes returns a view of memory, which the next call may outdate.
func (m *module) bytes(pointer handle, size int) []byte {
	view, ok := m.memory.Read(uint32(pointer), uint32(size))
	if !ok {
		panic(fault{errors.New("PDFium returned a pointer outside its memory")})
	}
	return view
}

// slot is the address of a result. Slots are four bytes apart, so a double takes two.
func (m *module) slot(i int) handle { return m.out + handle(4*i) }

func (m *module) uintAt(slot int) uint32 { return binary.LittleEndian.Uint32(m.bytes(m.slot(slot), 4)) }

func (m *module) floatAt(slot int) float64 {
	return finite(float64(math.Float32frombits(m.uintAt(slot))))
}

func (m *module) doubleAt(slot int) float64 {
	return finite(math.Float64frombits(binary.LittleEndian.Uint64(m.bytes(m.slot(slot), 8))))
}

// finite keeps a file's numbers where arithmetic on them is safe.
func finite(x float64) float64 {
	const far = 1e7
	if math.IsNaN(x) {
		return far
	}
	return max(-far, min(x, far))
}

// key returns a short C string that lasts until the next one.
func (m *module) key(name string) handle {
	pointer := m.out + outBytes/2
	copy(m.bytes(pointer, len(name)+1), name+"\x00")
	return pointer
}

// buffer calls a function whose last arguments are a buffer and its size, and which returns the size it needs.
func (m *module) buffer(name string, args []handle) []byte {
	return m.filled(func(pointer, size handle) handle { return m.call(name, append(args, pointer, size)...) })
}

func (m *module) filled(fill func(pointer, size handle) (needed handle)) []byte {
	size := fill(0, 0)
	if size == 0 {
		return nil
	}
	pointer := m.malloc(int(size))
	fill(pointer, size)
	data := append([]byte(nil), m.bytes(pointer, int(size))...)
	m.call("free", pointer)
	return data
}

func (m *module) utf8(name string, args ...handle) string {
	return strings.ToValidUTF8(strings.TrimRight(string(m.buffer(name, args)), "\x00"), "\uFFFD")
}

func (m *module) utf16(name string, args ...handle) string { return decodeUTF16(m.buffer(name, args)) }

func decodeUTF16(data []byte) string {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = binary.LittleEndian.Uint16(data[2*i:])
	}
	return strings.TrimRight(string(utf16.Decode(units)), "\x00")
}
