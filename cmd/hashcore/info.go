package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/hashcore/hashcore"
	"github.com/hashcore/hashcore/internal/kernel"
)

func infoCommand(c *console) *cobra.Command {
	return &cobra.Command{
		Use:               "info",
		Short:             "Show which kernels this machine uses",
		Long:              "Show the version, the kernels chosen for this CPU, and whether this is an enclave build.",
		Args:              noOperands,
		ValidArgsFunction: cobra.NoFileCompletions,
		Run:               func(*cobra.Command, []string) { printInfo(c) },
	}
}

func printInfo(c *console) {
	row := func(label, value string) { fmt.Fprintf(c, "%s: %s\n", label, value) }
	kernels := func(one, batch hashcore.Kernel) string { return fmt.Sprintf("%v (batches: %v)", one, batch) }
	table, enclave := hashcore.Active(), "no"
	if hashcore.Enclave {
		enclave = "yes"
	}
	row("version", version())
	row("go", runtime.Version())
	row("platform", runtime.GOOS+"/"+runtime.GOARCH)
	row("cores", fmt.Sprint(cores()))
	row("SHA-1", kernels(table.SHA1, table.SHA1Batch))
	row("SHA-256", kernels(table.SHA256, table.SHA256Batch))
	row("SHA-512", kernels(table.SHA512, table.SHA512Batch))
	plan, costs := kernel.Active(), "estimated"
	if plan.Measured {
		costs = "measured"
	}
	row("cpu", plan.CPU.String())
	row("lanes", fmt.Sprintf("SHA-1 %d, SHA-256 %d, SHA-512 %d", kernel.SHA1.Plan().Lanes, kernel.SHA256.Plan().Lanes, kernel.SHA512.Plan().Lanes))
	row("costs", costs+" ("+plan.Row+")")
	row("enclave", enclave)
	printIdentity(c)
}

// cores returns how many threads can run at once.
func cores() int { return min(runtime.NumCPU(), runtime.GOMAXPROCS(0)) }

// version returns what the go command stamped into the binary.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
