// Package version names this build.
package version

// Number is the release. A release build sets it with the linker's -X flag.
var Number = "0.1.0"

// Tool is the name and the release, as a card gives them.
func Tool() string { return "diffledger " + Number }
