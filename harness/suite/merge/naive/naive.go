// Package naive merges CSV files as a beginner would: one after another, parsing each and writing its rows again.
package naive

import (
	"encoding/csv"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Run takes a tree of folders, and a new folder. The CSV files of each folder in the tree become one file there.
func Run(args []string, _ io.Writer) error {
	folders := map[string][]string{}
	err := filepath.WalkDir(args[0], func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".csv" {
			folders[filepath.Dir(path)] = append(folders[filepath.Dir(path)], path)
		}
		return err
	})
	for folder, paths := range folders {
		err = errors.Join(err, merge(paths, filepath.Join(args[1], strings.TrimPrefix(folder, args[0])+".csv")))
	}
	return err
}

func merge(paths []string, output string) error {
	if err := os.MkdirAll(filepath.Dir(output), 0o777); err != nil {
		return err
	}
	out, err := os.Create(output)
	if err != nil {
		return err
	}
	defer out.Close()
	for i, path := range paths {
		rows, err := readRows(path)
		if err != nil {
			return err
		}
		if i > 0 {
			rows = rows[1:] // The header is there already.
		}
		if err := csv.NewWriter(out).WriteAll(rows); err != nil {
			return err
		}
	}
	return out.Close()
}

func readRows(path string) ([][]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return csv.NewReader(file).ReadAll()
}
