package xlsx

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// numberFormat is what a cell's format says of its number. The zero value is a
// quantity, which is read as stored however it is rounded or adorned.
type numberFormat struct {
	// A number with a day or a clock counts days. An elapsed time has hours past 24.
	day, clock, elapsed bool
	// digits is the pattern of a code, such as 00000 or 000-0000.
	digits string
}

// builtInFormat returns a format that workbooks use without defining it. Those from 27 are of Asian locales.
func builtInFormat(id int) numberFormat {
	within := func(from, to int) bool { return from <= id && id <= to }
	switch {
	case id == 22 || id == 77:
		return numberFormat{day: true, clock: true}
	case id == 46 || id == 79:
		return numberFormat{elapsed: true}
	case within(18, 21) || within(32, 33) || within(45, 47) || within(75, 80):
		return numberFormat{clock: true}
	}
	return numberFormat{day: within(14, 17) || within(27, 36) || within(50, 58) || within(71, 81)}
}

var (
	// literals matches quoted and escaped text, padding, and the name of the plain format.
	literals = regexp.MustCompile(`"[^"]*"|[\\_*].|general|standard`)
	// brackets hold a colour, a locale or a condition, unless they hold a unit of elapsed time.
	brackets     = regexp.MustCompile(`\[[^\]]*\]`)
	elapsedUnit  = regexp.MustCompile(`\[(h+|m+|s+)\]`)
	digitPattern = regexp.MustCompile(`^0+(-?0+)+$`)
)

func parseFormat(code string) numberFormat {
	if digits := strings.NewReplacer(`\-`, "-", `"-"`, "-").Replace(code); digitPattern.MatchString(digits) {
		return numberFormat{digits: digits}
	}
	// Further sections are for negative numbers, zero and text.
	code, _, _ = strings.Cut(literals.ReplaceAllString(strings.ToLower(code), ""), ";")
	if elapsedUnit.MatchString(code) {
		return numberFormat{elapsed: true}
	}
	code = brackets.ReplaceAllString(code, "")
	clock := strings.ContainsAny(code, "hs")
	// Beside hours or seconds, m is minutes.
	return numberFormat{clock: clock, day: strings.ContainsAny(code, "yd") || !clock && strings.Contains(code, "m")}
}

// maxDays is the first day of the year 10000, at which Excel's dates end.
const maxDays = 2_958_466

// show returns a stored number as a CSV file would have it: a date in ISO form, a code with its zeros, any other as it is.
func (f numberFormat) show(stored string, from1904 bool) string {
	if f == (numberFormat{}) {
		return stored
	}
	number, err := strconv.ParseFloat(stored, 64)
	switch {
	case err != nil:
		return stored
	case f.digits != "":
		if number < 0 || number != math.Trunc(number) || number > 1<<53 {
			return stored
		}
		return fillDigits(f.digits, strconv.FormatInt(int64(number), 10))
	case !(math.Abs(number) < maxDays):
		return stored
	}
	const perDay = 24 * 60 * 60 * 1000
	milliseconds := int64(math.Round(number * perDay))
	if f.elapsed || !f.day && number < 1 {
		return showDuration(milliseconds)
	}
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if from1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	} else if number > 0 && number < 60 {
		epoch = epoch.AddDate(0, 0, 1) // Excel counts a 29 February 1900
	}
	moment := time.UnixMilli(epoch.UnixMilli() + milliseconds).UTC()
	if !f.clock && milliseconds%perDay == 0 {
		return moment.Format(time.DateOnly)
	}
	return moment.Format(time.DateTime + ".999")
}

func showDuration(milliseconds int64) string {
	if milliseconds < 0 {
		return "-" + showDuration(-milliseconds)
	}
	const perHour = 60 * 60 * 1000
	return fmt.Sprintf("%02d:%s", milliseconds/perHour, time.UnixMilli(milliseconds).UTC().Format("04:05.999"))
}

// fillDigits writes digits over the zeros of a pattern, from the right.
func fillDigits(pattern, digits string) string {
	shown := []byte(pattern)
	for i := len(shown) - 1; i >= 0 && digits != ""; i-- {
		if shown[i] == '0' {
			shown[i], digits = digits[len(digits)-1], digits[:len(digits)-1]
		}
	}
	return digits + string(shown)
}
