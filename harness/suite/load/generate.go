package load

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness/command"
)

func genCommand() (*cobra.Command, command.Generator) {
	cmd := &cobra.Command{
		Use:   "load",
		Short: "Generate unique 16-character lines, or a ten-column CSV",
		Example: `  bench gen load --rows 100000000 -o codes.txt
  bench gen load --kind orders --size 1GB -o orders.csv`,
	}
	kind := cmd.Flags().String("kind", "codes", "codes (one value a line) or orders (a ten-column CSV)")
	return cmd, func(size datagen.Size, seed uint64) (datagen.Spec, error) {
		switch *kind {
		case "codes":
			return datagen.Codes{Size: size, Seed: seed}, nil
		case "orders":
			return datagen.Orders{Size: size, Seed: seed}, nil
		}
		return nil, fmt.Errorf("--kind is codes or orders, not %q", *kind)
	}
}
