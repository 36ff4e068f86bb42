package kernel

import "github.com/hashcore/hashcore/internal/cpu"

// armRows are the rows of the cost table for Arm CPUs, none of which has been timed. A CPU
// without a row here gets the last row of the table.
var armRows = []row{{
	// The round instructions issue every second cycle, which leaves a second lane
	// some room in SHA-256 and none in the others.
	name: "Apple", vendor: cpu.Apple,
	estimated: Costs{
		SHA1ARMSHAx1: {10, 85}, SHA1ARMSHAx2: {20, 170},
		SHA256ARMSHAx1: {10, 85}, SHA256ARMSHAx2: {20, 150},
		SHA512ARMSHAx1: {15, 280}, SHA512ARMSHAx2: {30, 560},
	},
}}
