module github.com/hashcore/hashcore

go 1.25.0

require (
	github.com/bmatcuk/doublestar/v4 v4.10.6
	github.com/edgelesssys/ego v1.9.0
	github.com/spf13/cobra v1.8.1
	github.com/spf13/pflag v1.0.5
	golang.org/x/sys v0.44.0
	golang.org/x/term v0.1.0
	golang.org/x/text v0.14.0
)

require (
	github.com/go-jose/go-jose/v4 v4.1.9 // indirect
	github.com/inconshreveable/mousetrap v1.1.0 // indirect
)
