// Writes a CPU profile of itself, with a label. Usage: labels OUTPUT
package main

import (
	"context"
	"os"
	"runtime/pprof"
)

var sink int

func spin() {
	for i := 0; i < 200_000_000; i++ {
		sink = sink*31 + i
	}
}

func main() {
	out, _ := os.Create(os.Args[1])
	pprof.StartCPUProfile(out)
	pprof.Do(context.Background(), pprof.Labels("tenant", "blue"), func(context.Context) { spin() })
	pprof.StopCPUProfile()
}
