//go:build unix

package spill

import "os"

func createNameless(dir string) (*os.File, error) {
	file, err := os.CreateTemp(dir, "bulkbench-spill-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		_ = file.Close()
		return nil, err
	}
	return file, nil
}
