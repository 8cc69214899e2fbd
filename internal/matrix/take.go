package matrix

// Take copies the given rows of source, in that order.
func Take(source Source, rows []int) Dense {
	_, cols := source.Dims()
	taken := New(len(rows), cols)
	for i, row := range rows {
		source.CopyRow(taken.Row(i), row)
	}
	return taken
}

// Collect copies every row of source.
func Collect(source Source) Dense {
	all := New(source.Dims())
	for i := range all.Rows {
		source.CopyRow(all.Row(i), i)
	}
	return all
}
