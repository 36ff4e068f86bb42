package batch

import "github.com/hashcore/hashcore/internal/wipe"

// These are the sizes that [GrowStack] takes. They give stacks of 16 and 32 KiB. KeyedRoom also
// has room for a panic and for the clearing that follows it, because a stack that moved then
// would leave HMAC states behind in its old place.
type (
	PlainRoom [12 << 10]byte
	KeyedRoom [28 << 10]byte
)

// GrowStack makes room on the stack of a new goroutine before its first batch, since growing
// it in several steps would take as long as hashing 30 KiB.
func GrowStack[Room PlainRoom | KeyedRoom]() { wipe.Grow[Room]() }
