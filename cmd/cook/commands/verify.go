package commands

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/galley/galley/cmd/internal/cli"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/explain"
	"github.com/galley/galley/vfs"
)

// verification is what verify prints.
type verification struct {
	Checked int              `json:"checked"`
	Errors  []explain.Damage `json:"errors"`
	// Refused are the entries that are sound, and left out for their kind.
	Refused []explain.Conflict `json:"refused,omitempty"`
	// Fingerprint is left out when anything is damaged.
	Fingerprint asset.Hash `json:"fingerprint,omitzero"`
}

func (c *cook) verifyCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "verify",
		Short: "Check every index and blob, and print the content's fingerprint",
		Long: `Check every index and blob, and print the content's fingerprint.

Each blob of each mount, shadowed or not, is checked against its hash and the
rules of its format. Two stacks with one fingerprint hold the same content.`,
		Example: `  cook verify --mount game.pak
  cook verify --mount game.pak --mount patch.pak --mods mods`,
		Args: cobra.NoArgs,
	}
	return c.inspect(command, func(assets *vfs.Snapshot, _ []string) (err error) {
		result := verification{Refused: explain.Refusals(assets)}
		result.Checked, result.Errors, err = explain.Verify(command.Context(), assets)
		if err == nil && len(result.Errors) == 0 {
			result.Fingerprint, err = assets.Fingerprint()
		}
		if err != nil {
			return err
		}
		for _, damage := range result.Errors {
			fmt.Fprintln(os.Stderr, "error:", cli.Text(damage.Message))
		}
		switch {
		case c.JSON:
			err = c.PrintJSON(json.Marshal(result))
		case len(result.Errors) == 0 && len(result.Refused) > 0:
			fmt.Printf("%s checked, none damaged, %d refused; fingerprint %s\n", cli.Count(result.Checked, "blob"), len(result.Refused), result.Fingerprint)
		case len(result.Errors) == 0:
			fmt.Printf("%s checked, all sound; fingerprint %s\n", cli.Count(result.Checked, "blob"), result.Fingerprint)
		default:
			fmt.Printf("%s checked, %d damaged\n", cli.Count(result.Checked, "blob"), len(result.Errors))
		}
		if err == nil && len(result.Errors) > 0 {
			err = cli.ErrReported
		}
		return err
	})
}
