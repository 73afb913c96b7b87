//go:build !unix

package action

import "os"

// handOver has nothing to do where there is no root.
func handOver(string, os.FileInfo) error { return nil }
