package command

import (
	"context"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/s3"
	"github.com/bulkbench/bulkbench/strategies/shard"
)

// Source returns the inputs that a command's arguments name: files, folders, "-" for standard input, and s3:// URLs.
func (j *Job) Source(ctx context.Context, args ...string) (blocks.Source, error) {
	sources := make([]blocks.Source, len(args))
	for i, arg := range args {
		switch sources[i] = blocks.File(arg); {
		case arg == "-":
			sources[i] = blocks.Stream("standard input", j.Stdin)
		case s3.IsURL(arg):
			client, err := j.s3Client(ctx)
			if err == nil {
				sources[i], err = client.Source(ctx, arg)
			}
			if err != nil {
				return blocks.Source{}, err
			}
		}
	}
	source := blocks.Join(sources...)
	if IsTerminal(j.Stderr) {
		source.Progress = &j.progress
	}
	return source, nil
}

// Store returns the folder of partial results at a path or an s3:// URL.
func (j *Job) Store(ctx context.Context, path string) (shard.Store, error) {
	if !s3.IsURL(path) {
		return shard.Dir(path), nil
	}
	client, err := j.s3Client(ctx)
	if err != nil {
		return nil, err
	}
	return client.Store(path)
}

func (j *Job) s3Client(ctx context.Context) (_ *s3.Client, err error) {
	if j.s3 == nil {
		j.s3, err = s3.New(ctx)
	}
	return j.s3, err
}
