package load

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/facetclust/facet/internal/format"
)

// role is what a column of a table is for.
type role int

const (
	omitted     role = iota // the ids, and whatever is left out
	numbers                 // a feature
	words                   // a feature whose values are categories
	unreadable              // meant as a feature, but not numbers
	askedLabels             // the column that the options name
	namedLabels             // labels by its name
	remark                  // other text
)

// findRoles decides what each column of a table is for.
func (l *loader) findRoles(s *sheet, kind string) ([]role, error) {
	label, err := s.column(l.labels.keyIn(s.path))
	if err != nil {
		return nil, err
	}
	others, categories := s.others(), l.categoriesOf(s.name)
	only := len(others) == 1
	suitsModel := slices.ContainsFunc(others, func(j int) bool { return l.expectsFeature(s.Columns[j].Name) })
	roles := make([]role, len(s.Columns))
	var leftOut [][2]string
	for _, j := range others {
		c := s.Columns[j]
		switch {
		case j == label && c.Problem != nil:
			return nil, fmt.Errorf("%s: %w", s.origin, c.Problem)
		case j == label:
			roles[j] = askedLabels
		case categories[canonical(c.Name)].Levels != nil && c.Problem == nil:
			roles[j] = words
		case c.Group != "" || l.expectsFeature(c.Name):
			roles[j] = featureRole(c)
		case l.namesLabels(s, j, only, kind):
			roles[j] = namedLabels
		default:
			if why := l.whyLeftOut(s, j, only, suitsModel); why != "" {
				leftOut = append(leftOut, [2]string{why, s.title(j)})
			} else {
				roles[j] = s.roleByValues(j, kind, l.SamplesIn == Columns)
			}
		}
	}
	for _, group := range groupBy(leftOut, func(column [2]string) string { return column[0] }) {
		noun := "column"
		if len(group) > 1 {
			noun = "columns"
		}
		l.decide("%s: left out %s %s (%s)", s.origin, noun, list(collect(group, func(column [2]string) string { return column[1] })), group[0][0])
	}
	return roles, nil
}

func featureRole(c format.Column) role {
	if c.Number < 0 {
		return unreadable
	}
	return numbers
}

// whyLeftOut says why column j is no feature whatever its values, or returns "".
func (l *loader) whyLeftOut(s *sheet, j int, only, suitsModel bool) string {
	switch c := s.Columns[j]; {
	case c.Unusable != "":
		return c.Unusable
	case s.holdsNumberedDates(j):
		return format.Dates
	case l.SamplesIn != Rows && s.describesFeatures(j):
		return format.Descriptions
	case suitsModel && c.Number < 0:
		return "not used by the model"
	case !only && l.IDColumn != none && s.isBookkeeping(j):
		return "ids or row numbers"
	}
	return ""
}

// numberLike matches text that was probably meant as a number, such as 5%, <0.1 or $1,200.
var numberLike = regexp.MustCompile(`^[-−+(<>~=\p{Sc}\s]*[.,]?\d`)

func isWords(c format.Column) bool { return c.Number < 0 && !c.MostlyNumbers && c.Text != nil }

func isPlainText(c format.Column) bool {
	return isWords(c) && (c.NonNumber == nil || !numberLike.MatchString(c.NonNumber.Value))
}

// fewClasses is the number of different values that may be classes however few the samples.
const fewClasses = 10

// roleByValues goes by the cells of column j. turned says that it is a sample, whose cells are of every sort.
func (s *sheet) roleByValues(j int, kind string, turned bool) role {
	c := s.Columns[j]
	switch {
	case s.mayHaveLevels(j, kind), turned && c.Number < 0 && c.Text != nil && readsWords(kind):
		return words
	case isPlainText(c) && !s.blend(j).measures():
		return remark
	}
	return featureRole(c)
}

// namesLabels reports whether the name of column j, or of its file, says that it is the labels. only says that the
// table has no other column but ids.
func (l *loader) namesLabels(s *sheet, j int, only bool, kind string) bool {
	c := s.Columns[j]
	if c.Number < 0 && c.Text == nil || c.Unusable != "" {
		return false
	}
	// The x or 0 that R and pandas write above a list of labels says nothing of a feature x or 0.
	asInFile := l.labels.file != nil && len(letters(c.Name)) > 1 && c.Name == l.labels.file.name
	if only && sameFile(s.path, l.labels.path) || asInFile && (isWords(c) || s.holdsIntegers(j)) {
		return true
	}
	hinted := means(c.Name, labelName) || only && (means(s.name, labelName) || !s.HasHeader && !readsWords(kind))
	return hinted && s.couldBeClasses(j) && !s.isCoordinate(j, l.Labels == none)
}

// couldBeClasses reports whether the values of column j allow it. Under a name that
// measurements have too, integers must be few, or be codes that leave no gaps.
func (s *sheet) couldBeClasses(j int) bool {
	c := s.Columns[j]
	if c.Number < 0 {
		return isWords(c) || !means(c.Name, outcomeName)
	}
	if whole := s.holdsIntegers(j); !whole || !means(c.Name, outcomeName) {
		return whole
	}
	values := filter(collect(upTo(s.Numbers.Rows), func(i int) float32 { return s.number(i, j) }), func(x float32) bool { return !isNaN(x) })
	slices.Sort(values)
	n := len(values)
	different := slices.Compact(values)
	count := len(different)
	if count <= fewClasses {
		return len(c.Name) > 1 || count >= 2 && 2*count <= n
	}
	return 2*count <= n && different[0] <= 1 && different[count-1]-different[0] == float32(count-1)
}

// isCoordinate reports whether column j is the y beside an x of the same sort, or beside any x if no labels are wanted.
func (s *sheet) isCoordinate(j int, unlabelled bool) bool {
	if s.Columns[j].Number < 0 || !strings.EqualFold(s.Columns[j].Name, "y") {
		return false
	}
	x := slices.IndexFunc(s.Columns, func(c format.Column) bool { return strings.EqualFold(c.Name, "x") && c.Number >= 0 })
	// Two or three values make no axis.
	return x >= 0 && (unlabelled || s.holdsIntegers(x) && countDifferent(s.cells(j)) > 3)
}

var dateName = regexp.MustCompile(`(?i)(^|[\pP ])(date|datetime|timestamp|dob)($|[\pP ])`)

// holdsNumberedDates reports whether column j is called a date and holds numbers such as 20220723, or a spreadsheet's 44765.
func (s *sheet) holdsNumberedDates(j int) bool {
	const earliest = 10_000 // 1927, in a spreadsheet's days
	if s.Columns[j].Number < 0 || !dateName.MatchString(s.Columns[j].Name) {
		return false
	}
	late := positions(s.Numbers.Rows, func(i int) bool { return s.number(i, j) >= earliest })
	return len(late) > len(positions(s.Numbers.Rows, func(i int) bool { return s.number(i, j) < earliest }))
}

// locusName is a column that places a gene or a peak in the genome, as featureCounts and BED files have.
var locusName = regexp.MustCompile(`^(chr|chrom|chromosome|seqnames?|(chrom)?(start|end)|stop|strand|width|(gene|effective)?length)$`)

// listsFeatures reports whether the table is known to have a row a feature: by its format, or since each row is a locus.
func (s *sheet) listsFeatures() bool {
	first := collect(s.Columns[:min(len(s.Columns), 8)], func(c format.Column) string { return letters(c.Name) })
	has := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(first, name) })
	}
	ofSamples := s.id != absent && format.HeadingOf(s.Columns[s.id].Name) == format.SampleIDs
	return s.SamplesInColumns || !ofSamples && has("chr", "chrom", "chromosome", "seqname", "seqnames") && has("start", "chromstart")
}

// describesFeatures reports whether column j is no sample but the place or length of each row's feature.
func (s *sheet) describesFeatures(j int) bool {
	return means(s.Columns[j].Name, locusName) &&
		(s.listsFeatures() || s.id != absent && namesFeatures(s.Columns[s.id].Name, s.cells(s.id)))
}

// isBookkeeping reports whether column j, beside the ids, holds row numbers or
// further ids. As a feature it would cluster the samples by their order.
func (s *sheet) isBookkeeping(j int) bool {
	c := s.Columns[j]
	heading := format.HeadingOf(c.Name)
	isKey := heading == format.RowNumbers || heading == format.OtherIDs || heading != format.Unknown && endsInID(c.Name)
	if isKey && c.Text != nil {
		return c.Number >= 0 && every(textClasses(c.Text, false), func(cell string) bool { return cell == "" || isInteger(cell) })
	}
	if c.Number < 0 || j > s.id || s.Numbers.Rows < enoughKeys {
		return false
	}
	first := s.Numbers.Row(0)[c.Number]
	for i := range s.Numbers.Rows {
		if s.Numbers.Row(i)[c.Number] != first+float32(i) {
			return false
		}
	}
	return first == 0 || first == 1
}
