package dotnet

import "slices"

// rowList is the rows of a table that a row of another owns.
type rowList struct {
	*metadata
	pointers     column
	first, count int
}

func (l rowList) at(i int) int {
	if l.rows[l.pointers] > 0 {
		return l.cell(l.pointers, l.first+i, 0)
	}
	return l.first + i
}

func (l rowList) all(yield func(row int) bool) {
	for i := 0; i < l.count && yield(l.at(i)); {
		i++
	}
}

// list gives the rows that a row owns: from the one in its column up to the one in the next row's.
func (m *metadata) list(table column, row, col int) rowList {
	members := schema[table][col]
	// Obfuscators write a table of pointers, which comes just before the members' own.
	pointers, count := members-1, m.rows[members]
	if m.rows[pointers] > 0 {
		count = m.rows[pointers]
	}
	first, end := max(1, m.cell(table, row, col)), count+1
	if row < m.rows[table] {
		end = min(end, m.cell(table, row+1, col))
	}
	if m.spend(64 * max(0, end-first)); m.err != nil || first >= end {
		end = first
	}
	return rowList{m, pointers, first, end - first}
}

// ownedRow is a row's number, below the cell that names the row's owner.
type ownedRow uint64

func (r ownedRow) row() int { return int(uint32(r)) }

// ownedBy gives the rows of table whose column col points at an owner. It sorts
// them once, since not every tool keeps the order that the format asks for.
func (m *metadata) ownedBy(table column, col int, ownerTable column, owner int) []ownedRow {
	if m.owners[table] == nil {
		m.owners[table] = make([]ownedRow, m.rows[table])
		for i := range m.owners[table] {
			m.owners[table][i] = ownedRow(m.cell(table, i+1, col))<<32 | ownedRow(i+1)
		}
		slices.Sort(m.owners[table])
	}
	if kind := schema[table][col]; kind > unused {
		owner = owner<<tagBits(kind) | slices.Index(coded[kind], ownerTable)
	}
	rows := m.owners[table]
	first, _ := slices.BinarySearch(rows, ownedRow(owner)<<32)
	end := first
	for end < len(rows) && rows[end]>>32 == ownedRow(owner) {
		end++
	}
	return rows[first:end]
}
