package arm64

import "github.com/hashcore/hashcore/asm/spec"

// The Armv8 SHA instructions have kernels of one and two lanes. The rounds and the schedule
// of one row are four instructions for one pipeline, and wait less than eight cycles for
// the row before. So two lanes fill that pipeline, and more would gain nothing.
func init() {
	spec.Register(&spec.ISA{
		Name: "ARMSHA", ReportedAs: "ARMSHA", Build: spec.ARM64,
		Offers: func(a *spec.Algorithm) []spec.Offer {
			needs := "cpu.ARM" + a.Name
			return []spec.Offer{
				{Lanes: 1, Needs: needs, ExtraJobs: []spec.Job{spec.Chains, spec.Pairs, spec.MAC}},
				{Lanes: 2, Needs: needs, ExtraJobs: []spec.Job{spec.Chains, spec.Pairs, spec.Pads}},
			}
		},
	})
}
