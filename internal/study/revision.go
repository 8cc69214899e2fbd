package study

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// A release that changes a method's results gives it a new revision, which ends the keys of its trials.
// The results of other revisions stay in their own folders, and are found by the start of the key.

// RevisionName names a revision for users. The first release's, which is "", needs a word.
func RevisionName(revision string) string { return cmp.Or(revision, "original") }

func joinKey(identity, revision string) string {
	if revision == "" {
		return identity
	}
	return identity + "-" + revision
}

func splitKey(key string) (identity, revision string) {
	identity, revision, _ = strings.Cut(key, "-")
	return identity, revision
}

// storedRevisions returns the revisions that have a folder in dir, by the trial's identity.
func storedRevisions(dir string) map[string][]string {
	entries, _ := os.ReadDir(dir) // A study that never ran has none.
	revisions := make(map[string][]string)
	for _, entry := range entries {
		identity, revision := splitKey(entry.Name())
		revisions[identity] = append(revisions[identity], revision)
	}
	return revisions
}

// Under returns the same fit by some revision of its method, whether or not that has a folder.
func (t *Trial) Under(revision string) *Trial {
	if t.unreadable != nil || revision == t.Revision {
		return t
	}
	other := *t
	other.Revision, other.Key = revision, joinKey(t.identity(), revision)
	other.Siblings = nil
	other.Dir = filepath.Join(filepath.Dir(t.Dir), other.Key)
	return &other
}

// orOutdated returns a finished result of another revision, or else status.
func (t *Trial) orOutdated(status Status) Status {
	for _, revision := range t.OtherRevisions {
		if other := t.Under(revision).Look(); other.State == Finished {
			status, status.Outdated = other, true
		}
	}
	return status
}
