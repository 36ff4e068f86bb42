package kernel

import "testing"

// Callers clear this much stack after a keyed call, so too small a size would leave secrets.
func TestFrameSizes(t *testing.T) {
	for id := None + 1; id < endOfIDs; id++ {
		info := id.Info()
		for job := range (^info.Jobs).All() {
			if size := id.FrameSize(job); size != 0 {
				t.Errorf("%v lacks the job %v, but has a frame of %d bytes for it", id, job, size)
			}
		}
		// The Lanes job of a vector kernel has room for at least a padded block in each lane.
		least := info.Lanes * info.Family.Untruncated().BlockSize()
		if size := id.FrameSize(LanesJob); (info.ISA == AVX2 || info.ISA == AVX512) && size < least {
			t.Errorf("%v has a frame of %d bytes for Lanes, want at least %d", id, size, least)
		}
		// Larger frames would take a batch of short messages past the stack that it may use.
		for job := range info.Jobs.All() {
			if size := id.FrameSize(job); size > 8<<10 {
				t.Errorf("%v has a frame of %d bytes for %v", id, size, job)
			}
		}
	}
}
