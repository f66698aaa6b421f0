package dotnet

// memberList makes each member when it is first needed: a mod uses few of a large class's.
type memberList[T any] struct {
	rows     rowList
	made     []*T
	complete bool
	byName   *nameIndex
}

func (l *memberList[T]) at(i int, read func(row int) *T) *T {
	if l.made[i] == nil {
		l.made[i] = read(l.rows.at(i))
	}
	return l.made[i]
}

func (l *memberList[T]) all(read func(row int) *T) []*T {
	for i := 0; i < len(l.made) && !l.complete; i++ {
		l.at(i, read)
	}
	l.complete = true
	return l.made
}

// named finds members by the name in a column of their table.
func (l *memberList[T]) named(name string, table column, col int, read func(row int) *T) (found []*T) {
	if l.byName == nil {
		l.byName = newNameIndex(len(l.made), func(i int) string { return l.rows.string(table, l.rows.at(i), col) })
	}
	for i := range l.byName.candidates(name) {
		if !l.rows.isString(table, l.rows.at(i), col, name) {
			continue
		}
		if m := l.at(i, read); found == nil {
			found = l.made[i : i+1 : i+1]
		} else {
			found = append(found, m)
		}
	}
	return found
}

// listed gives l the rows in a column of t's row.
func (l *memberList[T]) listed(t *Type, col int) *memberList[T] {
	if l.made == nil {
		l.rows = t.Assembly.list(typeDef, t.row, col)
		l.made = make([]*T, l.rows.count)
	}
	return l
}
