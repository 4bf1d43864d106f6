// Structs whose order can be improved, and some that are not the user's to reorder.
package main

import (
	"container/list"
	"io"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"
)

type Base struct{ id int32 }
type Link struct{ next *Link }
type Alias = Base
type Count int16
type Visit func(int) string
type Names []string

type Zoo struct {
	label string
	first int64
	Base
	*Link
	sync.Mutex
	io.Reader
	Count
	Alias
	bytes  []byte
	index  map[string]*list.List
	events <-chan int
	format func(int, ...time.Month) (bool, error)
	visit  Visit
	any    any
	shape  interface {
		Area(int) Base
		hide()
	}
	raw   unsafe.Pointer
	inner struct {
		x, Y int8
		Base
		at time.Time `json:"a.b,omitempty"`
	}
	second int64
	last   atomic.Pointer[Base]
	pair   Pair[string, *list.Element]
	wave   complex64
	grid   [2][3]uint16
	_      [3]byte
	third  int64
}

type Pair[K comparable, V any] struct {
	first  int64
	key    K
	cold   [100]byte
	next   *Pair[K, V]
	value  V
	second int64
}

type Marked struct {
	a      bool
	first  int64
	b      bool
	second int64
	end    struct{}
}

type Open struct {
	a      int32
	first  int64
	b      int32
	second int64
	name   [0]byte
}

type Padded struct {
	first  int64
	_      [120]byte
	second int64
}

type Stats struct {
	in  int64
	_   [32]byte // too little
	out int64
}

type Cell struct{ n int32 }

//go:noinline
func useZoo(z *Zoo) int64 { return z.first + z.second + z.third }

//go:noinline
func usePair(p *Pair[int8, []Base]) int64 { return p.first + p.second }

//go:noinline
func useShape[V any](p *Pair[uint16, V]) int64 { return p.first + p.second }

//go:noinline
func useMarked(m *Marked) int64 { return m.first + m.second }

//go:noinline
func useOpen(o *Open) int64 { return o.first + o.second }

//go:noinline
func usePadded(p *Padded) int64 { return p.first + p.second }

//go:noinline
func useNames(n *Names) int { return len(*n) }

//go:noinline
func useString(s *string) int { return len(*s) }

//go:noinline
func useUnnamed(s *struct{ a, b int64 }) int64 { return s.b }

//go:noinline
func useOnce(o *sync.Once) uint32 { return *(*uint32)(unsafe.Pointer(o)) }

//go:noinline
func writeIn(s *Stats) { s.in = 1 }

//go:noinline
func writeOut(s *Stats) { s.out = 1 }

//go:noinline
func writeCell(c *Cell) { c.n = 1 }

func main() {
	println(useZoo(&Zoo{}), usePair(&Pair[int8, []Base]{}), useShape(&Pair[uint16, string]{}), useMarked(&Marked{}),
		useOpen(&Open{}), usePadded(&Padded{}), useNames(&Names{}), useString(new(string)),
		useUnnamed(&struct{ a, b int64 }{}), useOnce(&sync.Once{}))
	writeIn(&Stats{})
	writeOut(&Stats{})
	writeCell(&Cell{})
}
