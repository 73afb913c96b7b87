package shell

// WayBack says how to get back what Stash and Remove take away.
const WayBack = "what is committed stays in the history, and `git stash pop` brings back what it stashed"

// Stash writes the command that takes the uncommitted work on some paths away,
// and keeps it: edits, staged or not, and files that git does not track or ignores.
func Stash(paths ...string) string {
	return Git([]string{"stash", "push", "--all", "-m", "diffledger"}, paths...)
}

// Remove writes the command that deletes a file, whether git tracks it or not,
// and keeps what no commit has. It bears running twice: the stash then fails,
// and git rm refuses by itself to delete anything that is not committed.
func Remove(path string) string {
	return Stash(path) + "; " + Git([]string{"rm", "-q", "--ignore-unmatch"}, path)
}
