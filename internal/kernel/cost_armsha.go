package kernel

import "github.com/hashcore/hashcore/internal/cpu"

// armRows are the rows of the cost table for Arm CPUs, none of which has been timed. A CPU
// without a row here gets the last row of the table.
var armRows = []row{{
	// A round instruction can start in every second cycle. One lane of SHA-256 leaves some
	// of those cycles free for a second lane, but SHA-1 and SHA-512 use them all.
	name: "Apple", vendor: cpu.Apple,
	estimated: Costs{
		SHA1ARMSHAx1: {10, 85}, SHA1ARMSHAx2: {20, 170},
		SHA256ARMSHAx1: {10, 85}, SHA256ARMSHAx2: {20, 150},
		SHA512ARMSHAx1: {15, 280}, SHA512ARMSHAx2: {30, 560},
	},
}}
