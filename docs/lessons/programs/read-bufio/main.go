// This program counts a file's lines through one buffered reader.
package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
)

func main() {
	file, err := os.Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	reader := bufio.NewReaderSize(file, 1<<20)
	lines := 0
	for err == nil {
		var block []byte
		block, err = reader.Peek(reader.Size()) // The kernel copies into the buffer.
		lines += bytes.Count(block, []byte("\n"))
		_, _ = reader.Discard(len(block)) // Buffered bytes can always be discarded.
	}
	if !errors.Is(err, io.EOF) {
		log.Fatal(err)
	}
	fmt.Println(lines)
}
