package x86

import . "github.com/mmcloughlin/avo/build"

// recording collects instructions while interleave is running, and is otherwise nil.
var recording *[]func()

// emit calls instruction, which appends one instruction to the present function. Inside
// a call of interleave, it leaves that call to interleave.
func emit(instruction func()) {
	if recording != nil {
		*recording = append(*recording, instruction)
	} else {
		instruction()
	}
}

// comment appends a comment, which interleave keeps with the instructions around it.
func comment(text string) { emit(func() { Comment(text) }) }

// interleave spreads the instructions of extra evenly among those of main. The two must
// be independent, and must append instructions only through emit. A CPU decodes in order,
// so one long run of vector instructions would leave its integer units idle.
func interleave(main, extra func()) {
	var mainCode, extraCode []func()
	recording = &extraCode
	extra()
	recording = &mainCode
	main()
	recording = nil

	done := 0
	for i, instruction := range mainCode {
		instruction()
		for ; done < len(extraCode)*(i+1)/len(mainCode); done++ {
			extraCode[done]()
		}
	}
}
