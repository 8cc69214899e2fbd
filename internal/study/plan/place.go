package plan

import "github.com/pelletier/go-toml/v2/unstable"

// place mirrors a TOML value with where it and its parts are written, which the
// decoder does not tell.
type place struct {
	offset int
	keys   map[string]*place
	items  []*place
}

// locate maps a valid TOML document.
func locate(text []byte) *place {
	var parser unstable.Parser
	parser.Reset(text)
	root := &place{}
	for table := root; parser.NextExpression(); {
		switch node := parser.Expression(); node.Kind {
		case unstable.Table:
			table = root.follow(node)
		case unstable.ArrayTable:
			table = root.follow(node).addItem(node.Child())
		default:
			table.follow(node).fill(node.Value())
		}
	}
	return root
}

// follow returns the place of a node's dotted key. As in TOML, a path through
// a list of tables leads into the last of them.
func (p *place) follow(node *unstable.Node) *place {
	for parts := node.Key(); parts.Next(); {
		if len(p.items) > 0 {
			p = p.items[len(p.items)-1]
		}
		key := string(parts.Node().Data)
		if p.keys == nil {
			p.keys = make(map[string]*place)
		}
		if p.keys[key] == nil {
			p.keys[key] = &place{offset: int(parts.Node().Raw.Offset)}
		}
		p = p.keys[key]
	}
	return p
}

// addItem falls back on the list's own offset for the kinds of node that have none.
func (p *place) addItem(node *unstable.Node) *place {
	item := &place{offset: max(p.offset, int(node.Raw.Offset))}
	p.items = append(p.items, item)
	return item
}

func (p *place) fill(value *unstable.Node) {
	for children := value.Children(); children.Next(); {
		if child := children.Node(); value.Kind == unstable.Array {
			p.addItem(child).fill(child)
		} else {
			p.follow(child).fill(child.Value())
		}
	}
}
