package s3

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/bulkbench/bulkbench/strategies/blocks"
)

// A fakeStore serves the bucket "b", and lists two keys a page. The cluster's tests use a real server.
type fakeStore struct {
	mu      sync.Mutex
	objects map[string][]byte
	gets    int
	// breakOff is the number of answers that are yet to stop halfway.
	breakOff int
}

func (s *fakeStore) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	etag := func(key string) string {
		return fmt.Sprintf(`"%x"`, sha256.Sum256(s.objects[key][:min(len(s.objects[key]), 99)]))
	}
	if query := r.URL.Query(); query.Has("list-type") {
		keys := slices.DeleteFunc(slices.Sorted(maps.Keys(s.objects)), func(key string) bool {
			return !strings.HasPrefix(key, query.Get("prefix")) || key <= query.Get("continuation-token")
		})
		fmt.Fprint(w, "<ListBucketResult>")
		if len(keys) > 2 {
			keys = keys[:2]
			fmt.Fprintf(w, "<IsTruncated>true</IsTruncated><NextContinuationToken>%s</NextContinuationToken>", keys[1])
		}
		for _, key := range keys {
			fmt.Fprintf(w, "<Contents><Key>%s</Key><Size>%d</Size><ETag>%s</ETag></Contents>", key, len(s.objects[key]), etag(key))
		}
		fmt.Fprint(w, "</ListBucketResult>")
		return
	}
	key := strings.TrimPrefix(r.URL.Path, "/b/")
	data, ok := s.objects[key]
	if !ok {
		http.NotFound(w, r)
		return
	}
	var content io.ReadSeeker = bytes.NewReader(data)
	if r.Method == http.MethodGet {
		if s.gets++; s.breakOff > 0 {
			s.breakOff--
			content = io.NewSectionReader(bytes.NewReader(data[:len(data)/2]), 0, int64(len(data)))
		}
	}
	w.Header().Set("ETag", etag(key))
	w.Header().Set("Content-Type", "text/plain")
	http.ServeContent(w, r, "", time.Time{}, content)
}

func connect(t *testing.T, store *fakeStore) *Client {
	server := httptest.NewServer(store)
	t.Cleanup(server.Close)
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL_S3": server.URL, "AWS_ENDPOINT_URL": server.URL, "AWS_ACCESS_KEY_ID": "a", "AWS_SECRET_ACCESS_KEY": "b", "AWS_PROFILE": "",
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
	} {
		t.Setenv(name, value)
	}
	client, err := New(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func readAll(ctx context.Context, source blocks.Source) (text []byte, err error) {
	list, err := blocks.ListInputs(source, blocks.ListOptions{})
	if err != nil {
		return nil, err
	}
	err = list.Each(ctx, blocks.Plan{Workers: 4}, func(_ int, source blocks.Source, plan blocks.Plan) error {
		in, err := blocks.Open(ctx, source, "")
		if err != nil {
			return err
		}
		defer in.Close()
		return in.Scan(ctx, plan, blocks.Lines, func(_ int, b *blocks.Block) error {
			return b.InOrder(func() error { text = append(text, b.Data...); return nil })
		})
	})
	return text, err
}

func TestAURLIsAKeyOrAFolderOrAPrefix(t *testing.T) {
	store := &fakeStore{objects: map[string][]byte{"logs/": nil}}
	for _, key := range []string{"logs/2", "logs/10", "logs/a b+%20", "logs/sub/1", "logs/.hidden", "logs-old/1", "day-1", "day-2"} {
		store.objects[key] = []byte(key + "\n")
	}
	client := connect(t, store)
	for url, want := range map[string]string{
		"s3://b/logs":         "logs/2\nlogs/10\nlogs/a b+%20\nlogs/sub/1\n",
		"s3://b/logs/sub/":    "logs/sub/1\n",
		"s3://b/logs/a b+%20": "logs/a b+%20\n",
		"s3://b/day-":         "day-1\nday-2\n",
		"s3://b/nothing":      "",
	} {
		source, err := client.Source(t.Context(), url)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := readAll(t.Context(), source); string(got) != want || (want == "") != errors.Is(err, blocks.ErrNoInput) {
			t.Errorf("%s gives %q, %v; want %q", url, got, err, want)
		}
	}
	if _, err := client.Source(t.Context(), "s3://id:secret@b/x"); err == nil || strings.Contains(err.Error(), "secret") {
		t.Errorf("credentials in a URL give %v", err)
	}
}

func TestALargeObjectIsFetchedOnceAndPinned(t *testing.T) {
	const ranges = 7
	data := make([]byte, ranges*rangeSize-77)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	copy(data, strings.Repeat("text\n", 1000))
	data[len(data)-1] = '\n'
	store := &fakeStore{objects: map[string][]byte{"big": data, "small": []byte("a\nb\n")}}
	client := connect(t, store)
	read := func(url string, meanwhile func()) ([]byte, error) {
		source, err := client.Source(t.Context(), url)
		if err != nil {
			t.Fatal(err)
		}
		store.mu.Lock()
		meanwhile()
		store.mu.Unlock()
		return readAll(t.Context(), source)
	}
	if got, err := read("s3://b/big", func() {}); err != nil || !bytes.Equal(got, data) || store.gets > ranges+1 {
		t.Errorf("%d of %d bytes in %d requests, %v", len(got), len(data), store.gets, err)
	}
	if got, err := read("s3://b/small", func() { store.breakOff = 2 }); err != nil || string(got) != "a\nb\n" {
		t.Errorf("after two broken answers: %q, %v", got, err)
	}
	if got, err := read("s3://b/small", func() { store.breakOff = 99 }); err == nil {
		t.Errorf("a broken answer passed for the whole: %q", got)
	}
	if _, err := read("s3://b/small", func() { store.breakOff, store.objects["small"] = 0, []byte("c\nd\n") }); !errors.Is(err, ErrChanged) {
		t.Errorf("a replaced object gives %v", err)
	}
	if !client.ahead.TryAcquire(client.window) {
		t.Error("closed readers still hold places in the window")
	}
}
