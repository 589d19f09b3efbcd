// Package s3 reads inputs from S3 or a store that speaks its protocol, and keeps partial results there.
// Only a program that imports it links the AWS client.
//
// Credentials, region and endpoint come from the usual AWS_* variables and files, AWS_ENDPOINT_URL included.
package s3

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"runtime"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"
	"golang.org/x/sync/semaphore"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/option"
)

const scheme = "s3://"

// IsURL reports whether a path names a place in S3.
func IsURL(path string) bool { return strings.HasPrefix(path, scheme) }

// Client is a connection to a store.
type Client struct {
	api *s3.Client
	// window is how many ranges may be fetched ahead of the readers, and ahead counts those that are.
	window int64
	ahead  *semaphore.Weighted
}

// New reads the AWS settings. It sends no request.
func New(ctx context.Context) (*Client, error) {
	window := min(max(2*runtime.GOMAXPROCS(0), 4), 64)
	settings, err := config.LoadDefaultConfig(ctx,
		config.WithDefaultRegion("us-east-1"),
		config.WithHTTPClient(awshttp.NewBuildableClient().WithTransportOptions(func(t *http.Transport) {
			t.MaxIdleConnsPerHost, t.ResponseHeaderTimeout = 2*window, time.Minute
		})),
	)
	if err != nil {
		return nil, fmt.Errorf("reading the AWS settings: %w", err)
	}
	api := s3.NewFromConfig(settings, func(o *s3.Options) {
		// Other stores seldom have a host name for each bucket, or the newer checksums.
		if o.BaseEndpoint != nil {
			o.UsePathStyle, o.RequestChecksumCalculation = true, aws.RequestChecksumCalculationWhenRequired
		}
		o.DisableLogOutputChecksumValidationSkipped = true // A range has none.
		o.RetryMaxAttempts = cmp.Or(o.RetryMaxAttempts, 5)
		o.Retryer = retry.AddWithMaxBackoffDelay(retry.NewStandard(), 4*time.Second)
	})
	return &Client{api: api, window: int64(window), ahead: semaphore.NewWeighted(int64(window))}, nil
}

// A place is a bucket, and a key or the start of some.
type place struct{ bucket, key string }

func (p place) String() string { return scheme + p.bucket + "/" + p.key }

// parse takes the key as it stands, like the AWS command line: nothing in it is an escape.
func parse(url string) (place, error) {
	bucket, key, _ := strings.Cut(strings.TrimPrefix(url, scheme), "/")
	if !IsURL(url) || bucket == "" || strings.ContainsAny(bucket, ":@") {
		return place{}, option.Invalidf("a place in S3 is written s3://BUCKET/PREFIX; credentials and the endpoint go in AWS_* variables")
	}
	return place{bucket, key}, nil
}

// asFolder returns the place whose keys lie below p.
func (p place) asFolder() place {
	if p.key != "" && !strings.HasSuffix(p.key, "/") {
		p.key += "/"
	}
	return p
}

// Source finds what url stands for: the object with that key, or else all objects below it, at any depth, or else
// those whose keys start with it. Each is pinned to the version that is there now, and reading fails if that is replaced.
func (c *Client) Source(ctx context.Context, url string) (blocks.Source, error) {
	at, err := parse(url)
	if err != nil {
		return blocks.Source{}, err
	}
	folder := at.asFolder()
	if at != folder {
		o, err := c.stat(ctx, at)
		if !errors.Is(err, fs.ErrNotExist) {
			return blocks.Remote(url, o), err
		}
	}
	objects, err := c.list(ctx, folder, "")
	if err == nil && len(objects) == 0 && at != folder {
		folder.key = at.key[:strings.LastIndexByte(at.key, '/')+1]
		objects, err = c.list(ctx, at, "")
	}
	named := map[string]blocks.Object{}
	for _, o := range objects {
		named[o.key[len(folder.key):]] = o
	}
	return blocks.RemoteFolder(url, folder.String(), named), err
}

func (c *Client) stat(ctx context.Context, at place) (*object, error) {
	head, err := c.api.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &at.bucket, Key: &at.key})
	if err != nil {
		return nil, explain("open", at, err)
	}
	return &object{client: c, place: at, size: aws.ToInt64(head.ContentLength), etag: aws.ToString(head.ETag)}, nil
}

// list returns the objects whose keys start with that of prefix. With a delimiter, it leaves out those in folders further down.
func (c *Client) list(ctx context.Context, prefix place, delimiter string) (objects []*object, err error) {
	request := &s3.ListObjectsV2Input{Bucket: &prefix.bucket, Prefix: &prefix.key}
	if delimiter != "" {
		request.Delimiter = &delimiter
	}
	for pages := s3.NewListObjectsV2Paginator(c.api, request); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, explain("list", prefix, err)
		}
		for _, o := range page.Contents {
			// Consoles mark a folder by an empty object.
			if key := aws.ToString(o.Key); strings.HasPrefix(key, prefix.key) && !strings.HasSuffix(key, "/") {
				objects = append(objects, &object{client: c, place: place{prefix.bucket, key}, size: aws.ToInt64(o.Size), etag: aws.ToString(o.ETag)})
			}
		}
	}
	return objects, nil
}

// ErrChanged reports an object that was replaced after it was first seen.
var ErrChanged = errors.New("the object was replaced while it was being read; run again once nothing is changing it")

// explain makes the client's error one about a path, with a remedy where one is known.
func explain(op string, at place, err error) error {
	if answer, ok := errors.AsType[smithy.APIError](err); ok {
		switch code := answer.ErrorCode(); code {
		case "NotFound", "NoSuchKey":
			err = fs.ErrNotExist
		case "NoSuchBucket":
			err = errors.New("there is no such bucket; check its name, AWS_REGION and AWS_ENDPOINT_URL")
		case "PreconditionFailed":
			err = ErrChanged
		case "Forbidden", "AccessDenied", "InvalidAccessKeyId", "SignatureDoesNotMatch":
			err = fmt.Errorf("%w (%s); check AWS_PROFILE or AWS_ACCESS_KEY_ID, and that user's rights", fs.ErrPermission, code)
		case "PermanentRedirect", "MovedPermanently":
			err = errors.New("the bucket is in another region; name that in AWS_REGION")
		}
	}
	return &fs.PathError{Op: op, Path: at.String(), Err: err}
}
