package harness

import (
	"context"

	"github.com/bulkbench/bulkbench/datagen"
)

// largeFixture is the size from which a full-scale run does not keep a fixture.
const largeFixture = 500e6

// Fixture returns a generated input from the cache. The harness closes it once
// the cases have moved on, and at full scale removes a large one, which bounds the disk.
func (e *Env) Fixture(ctx context.Context, spec datagen.Spec) (*datagen.Fixture, error) {
	return Share(e, datagen.ID(spec), func() (*datagen.Fixture, func() error, error) {
		f, err := datagen.Cache{Dir: e.DataDir}.Get(ctx, spec)
		if err != nil {
			return nil, nil, err
		}
		if e.Scale == Full && f.Bytes >= largeFixture {
			return f, f.Remove, nil
		}
		return f, f.Close, nil
	})
}

// WorkloadOf starts the workload whose input is f.
func WorkloadOf(f *datagen.Fixture) *Workload {
	return &Workload{Inputs: []string{f.Path}, Bytes: f.Bytes, Rows: f.Rows, Fixture: f.ID}
}
