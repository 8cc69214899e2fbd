package xlsx

import (
	"archive/zip"
	"encoding/xml"
	"io"
	"path"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/facetclust/facet/fault"
	"github.com/facetclust/facet/internal/format"
)

// maxUnzipped bounds a workbook's XML. It is room for some 50 million cells.
const maxUnzipped = 2 << 30

// archive holds the parts of a workbook's zip file, by partKey.
type archive map[string]*zip.File

// partKey is the same for all spellings of a part's name.
func partKey(name string) string {
	return strings.ToLower(path.Join("/", strings.ReplaceAll(name, `\`, "/")))
}

func notAWorkbook(cause any) error {
	return fault.Input.Errorf("cannot open the workbook (%v); save it as .xlsx without a password, or as CSV", cause)
}

func openArchive(file io.ReaderAt, size int64, budget *format.Budget) (archive, error) {
	directory, err := zip.NewReader(file, size)
	if err != nil {
		return nil, notAWorkbook(err)
	}
	parts, room := archive{}, uint64(maxUnzipped)
	for _, part := range directory.File {
		if part.UncompressedSize64 > room {
			return nil, fault.Limit.Errorf("unzipped, the workbook is past the limit of %d GiB; save its sheets as CSV", maxUnzipped>>30)
		}
		if err := budget.CheckInflation(int64(part.CompressedSize64), int64(part.UncompressedSize64)); err != nil {
			return nil, err
		}
		parts[partKey(part.Name)], room = part, room-part.UncompressedSize64
	}
	return parts, nil
}

// walk calls visit at the start of each element of a part. It may decode the element, or leave its children to be visited.
func (a archive) walk(name string, visit func(*xml.Decoder, xml.StartElement) error) error {
	part := a[partKey(name)]
	if part == nil {
		return format.Damaged("the part %q is absent", name)
	}
	content, err := part.Open()
	if err != nil {
		return format.Damaged("%q: %w", name, err)
	}
	defer content.Close()
	decoder := xml.NewDecoder(content)
	decoder.CharsetReader = func(charset string, input io.Reader) (io.Reader, error) {
		encoding, err := htmlindex.Get(charset)
		if err != nil {
			return nil, err
		}
		return encoding.NewDecoder().Reader(input), nil
	}
	for {
		token, err := decoder.Token()
		if err == io.EOF { //nolint:errorlint // The decoder returns it bare.
			return nil
		}
		if start, ok := token.(xml.StartElement); ok {
			err = visit(decoder, start)
		}
		if err != nil && fault.KindOf(err) == fault.Failure {
			return format.Damaged("%q: %w", name, err)
		} else if err != nil {
			return err
		}
	}
}

// decode reads the whole of a small part into a struct.
func (a archive) decode(name string, into any) error {
	return a.walk(name, func(d *xml.Decoder, root xml.StartElement) error { return d.DecodeElement(into, &root) })
}

// link leads from one part to another. Its kind is the last word of its type, such as "styles".
type link struct{ id, kind, part string }

// links returns the links of a part, or for "" those of the archive.
func (a archive) links(from string) ([]link, error) {
	var list struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:",attr"`
			Target string `xml:",attr"`
		}
	}
	folder, name := path.Split(from)
	if err := a.decode(folder+"_rels/"+name+".rels", &list); err != nil {
		return nil, err
	}
	links := make([]link, len(list.Relationship))
	for i, r := range list.Relationship {
		links[i] = link{r.ID, path.Base(r.Type), r.Target}
		if !path.IsAbs(r.Target) {
			links[i].part = path.Join(folder, r.Target)
		}
	}
	return links, nil
}
