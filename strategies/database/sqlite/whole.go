package sqlite

import (
	"fmt"
	"os"
)

// CheckWhole reports a file that ends in the middle of a page in use. SQLite notices a page that
// is missing, but takes the missing part of one for zeros, and so makes up rows of NULLs.
func (c *Conn) CheckWhole() error {
	info, err := os.Stat(c.path)
	if err != nil {
		return nil //nolint:nilerr // An open file that has lost its name is still whole.
	}
	stmt, err := c.Prepare("SELECT page_size, page_count FROM pragma_page_size, pragma_page_count")
	if err != nil {
		return err
	}
	defer stmt.Close()
	if _, err := stmt.Step(); err != nil {
		return err
	}
	if pageSize, pages := stmt.Value(0).Int(), stmt.Value(1).Int(); info.Size()%pageSize != 0 && info.Size() < pages*pageSize {
		return fmt.Errorf("the file is cut short, at %d bytes of %d; copy it again", info.Size(), pages*pageSize)
	}
	return nil
}
