package keysearch

import (
	"encoding/binary"
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall"
	"unsafe"
)

// withMemoryCopy copies every writable page that the process has touched, which
// includes all stacks and the heap's free space, and then calls use. Page i of the
// copy came from addresses[i], and the addresses ascend.
func withMemoryCopy(use func(addresses []uint64, memory []byte)) error {
	addresses, err := touchedPages()
	if err != nil {
		return err
	}
	// A buffer on the heap could take the place of the very garbage to be searched.
	pageSize := os.Getpagesize()
	buffer, err := syscall.Mmap(-1, 0, len(addresses)*pageSize, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE|syscall.MAP_POPULATE)
	if err != nil {
		return err
	}
	defer syscall.Munmap(buffer)

	memory, err := os.Open("/proc/self/mem")
	if err != nil {
		return err
	}
	defer memory.Close()
	for first, end := 0, 1; first < len(addresses); first, end = end, end+1 {
		for end < len(addresses) && addresses[end] == addresses[end-1]+uint64(pageSize) {
			end++
		}
		if _, err := memory.ReadAt(buffer[first*pageSize:end*pageSize], int64(addresses[first])); err != nil {
			return fmt.Errorf("reading memory at %#x: %w", addresses[first], err)
		}
	}
	use(addresses, buffer)
	return nil
}

// touchedPages returns the addresses of the writable pages that are in memory or
// in swap space.
func touchedPages() (addresses []uint64, err error) {
	mappings, err := os.ReadFile("/proc/self/maps")
	if err != nil {
		return nil, err
	}
	pageMap, err := os.Open("/proc/self/pagemap")
	if err != nil {
		return nil, err
	}
	defer pageMap.Close()

	pageSize := uint64(os.Getpagesize())
	for line := range strings.Lines(string(mappings)) {
		var start, end uint64
		var permissions string
		if _, err := fmt.Sscanf(line, "%x-%x %s", &start, &end, &permissions); err != nil {
			return nil, fmt.Errorf("parsing the mapping %q: %w", line, err)
		}
		if !strings.HasPrefix(permissions, "rw") {
			continue
		}
		// The page map has eight bytes for each page. Their top two bits say
		// that the page is in memory, and that it is in swap space.
		entries := make([]byte, (end-start)/pageSize*8)
		if _, err := pageMap.ReadAt(entries, int64(start/pageSize*8)); err != nil {
			return nil, err
		}
		for address := start; address < end; address, entries = address+pageSize, entries[8:] {
			if binary.NativeEndian.Uint64(entries)>>62 != 0 {
				addresses = append(addresses, address)
			}
		}
	}
	return addresses, nil
}

// ClearSignalStack overwrites the calling thread's signal stack, where the operating
// system saves the registers when a call faults. The library cannot reach that copy.
func ClearSignalStack() error {
	// A stack_t is the address, and then the flags and the size in either order.
	var stack [3]uintptr
	if _, _, errno := syscall.RawSyscall(syscall.SYS_SIGALTSTACK, 0, uintptr(unsafe.Pointer(&stack)), 0); errno != 0 {
		return errno
	}
	memory, err := os.OpenFile("/proc/self/mem", os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer memory.Close()
	_, err = memory.WriteAt(make([]byte, max(stack[1], stack[2])), int64(stack[0]))
	return err
}

// saveRegisters makes the operating system write the calling thread's registers to
// that thread's signal stack, as any signal does. Go ignores this one.
// On other architectures it does nothing, because package wipe clears no registers there.
func saveRegisters() error {
	if runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64" {
		return nil
	}
	return syscall.Tgkill(syscall.Getpid(), syscall.Gettid(), syscall.SIGURG)
}
