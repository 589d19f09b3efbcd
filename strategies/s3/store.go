package s3

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/internal/spill"
	"github.com/bulkbench/bulkbench/strategies/shard"
)

// Store returns the folder of partial results at url.
func (c *Client) Store(url string) (shard.Store, error) {
	at, err := parse(url)
	return store{c, at.asFolder()}, err
}

type store struct {
	client *Client
	place
}

func (s store) file(name string) place { return place{s.bucket, s.key + name} }

func (s store) Names(ctx context.Context) (names []string, err error) {
	objects, err := s.client.list(ctx, s.place, "/")
	for _, o := range objects {
		names = append(names, o.key[len(s.key):])
	}
	return names, err
}

func (s store) Open(ctx context.Context, name string) (blocks.RandomAccess, int64, error) {
	o, err := s.client.stat(ctx, s.file(name))
	if err != nil {
		return nil, 0, err
	}
	file, err := o.Open(ctx)
	return file, o.size, err
}

// Write sends the file in one request, which the client can repeat since the bytes wait on disk.
func (s store) Write(ctx context.Context, name string, write func(io.Writer) error) error {
	const largestRequest = 5 << 30
	file, err := os.CreateTemp(spill.DefaultPath(), "bench-partial-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if err := write(file); err != nil {
		return err
	}
	size, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}
	at := s.file(name)
	if size > largestRequest {
		return fmt.Errorf("%s would be larger than the limit of 5 GiB; use more shards", at)
	}
	_, err = s.client.api.PutObject(ctx, &s3.PutObjectInput{Bucket: &at.bucket, Key: &at.key, Body: io.NewSectionReader(file, 0, size)})
	if err != nil {
		return explain("write", at, err)
	}
	return nil
}
