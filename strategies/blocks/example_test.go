package blocks_test

import (
	"context"
	"fmt"
	"log"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/bulkbench/bulkbench/strategies/blocks"
)

// A new value for the fanout axis: a goroutine for every job, with worker numbers as the semaphore.
// Appending it to blocks.FanOut.Values would offer it to every task.
func ExampleRunner() {
	var perJob blocks.Runner = func(workers int, next func() blocks.Job) (failure error) {
		free := make(chan int, workers)
		for worker := range workers {
			free <- worker
		}
		var running sync.WaitGroup
		for job := next(); job != nil; job = next() {
			worker := <-free
			running.Go(func() {
				if err := job(worker); err != nil {
					failure = err
				}
				free <- worker
			})
		}
		running.Wait()
		return failure
	}

	ctx := context.Background()
	in, err := blocks.Open(ctx, blocks.Stream("text", strings.NewReader(strings.Repeat("a line\n", 1000))), "")
	if err != nil {
		log.Fatal(err)
	}
	defer in.Close()
	var lines atomic.Int64
	err = in.Scan(ctx, blocks.Plan{FanOut: perJob, BlockSize: 100}, blocks.Lines, func(_ int, b *blocks.Block) error {
		lines.Add(b.Lines)
		return nil
	})
	fmt.Println(lines.Load(), err)
	// Output: 1000 <nil>
}
