// Each function touches one page that is not mapped in, in one of Go's ways.
package main

import (
	"syscall"
	"unsafe"
)

type Entry struct{ Day, Amount int64 }
type Ledger struct {
	Name    string
	Entries []Entry
}

//go:noinline
func slice(l *Ledger, i int) int64 { return l.Entries[i].Amount }

//go:noinline
func pick(l *Ledger) *Entry { return &l.Entries[1] }

//go:noinline
func result(l *Ledger) int64 { return pick(l).Amount }

//go:noinline
func mapped(m map[int]*Entry) int64 { return m[1].Amount }

//go:noinline
func asserted(all []interface{}) int64 { return all[0].(*Entry).Amount }

//go:noinline
func checked(e *Entry) *int64 { return &e.Amount }

func main() {
	page, _ := syscall.Mmap(-1, 0, 4096, 3, syscall.MAP_PRIVATE|syscall.MAP_ANON)
	l := &Ledger{"", unsafe.Slice((*Entry)(unsafe.Pointer(&page[0])), 4)}
	e := &l.Entries[0]
	m, all := map[int]*Entry{1: e}, []interface{}{e}
	for _, touch := range []func(){func() { slice(l, 2) }, func() { result(l) }, func() { mapped(m) },
		func() { asserted(all) }, func() { checked(e) }} {
		syscall.Madvise(page, syscall.MADV_DONTNEED)
		touch()
	}
}
