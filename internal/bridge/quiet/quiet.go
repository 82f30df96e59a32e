// Package quiet keeps norman from seeing RANCHER_CLIENT_DEBUG. With it set, norman's own init prints a line to
// standard output, which Terraform takes for a failed handshake.
//
// It must import nothing but os. Go then initialises it before net/http, and so before norman.
package quiet

import "os"

func init() { _ = os.Unsetenv("RANCHER_CLIENT_DEBUG") }
