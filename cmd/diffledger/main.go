// Command diffledger holds a change to a frozen scope, a budget and a secret
// scan, and has an evaluator judge it again by checks of its own.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

	_ "github.com/diffledger/diffledger/cmd/diffledger/internal/hugepages"
)

func main() {
	tuneCollector()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	code := run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}

// tuneCollector puts the first collection off until the heap has 32 MiB, since
// most runs end sooner, and collects harder as a very large change nears a gigabyte.
func tuneCollector() {
	debug.SetMemoryLimit(512 << 20) // the parser's own memory, in C, comes on top
	usual := debug.SetGCPercent(800)
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
