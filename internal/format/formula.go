package format

import "regexp"

var (
	// formula also matches escaped text, which is escaped again so that escaping can be undone.
	formula      = regexp.MustCompile(`^'*(\s*[=+\-@]|[\t\r])`)
	signedNumber = regexp.MustCompile(`^[+-][0-9]+(\.[0-9]+)?$`)
)

// EscapeFormula puts an apostrophe before text that a spreadsheet would run as a formula.
func EscapeFormula(text string) string {
	if formula.MatchString(text) && !signedNumber.MatchString(text) {
		return "'" + text
	}
	return text
}

// UnescapeFormula undoes EscapeFormula, and leaves any other cell as it is.
func UnescapeFormula(cell string) string {
	if cell != "" && cell[0] == '\'' && EscapeFormula(cell[1:]) == cell {
		return cell[1:]
	}
	return cell
}
