package compile

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// maxNesting bounds the recursion of the rewriter and of the library's compiler.
const maxNesting = 1000

type rewriter struct {
	depth             int
	functions, breaks int // seen so far
	err               error
}

func (r *rewriter) fail(node ast.PositionHolder, format string, args ...any) {
	if r.err == nil {
		r.err = &lua.CompileError{Line: node.Line(), Message: fmt.Sprintf(format, args...)}
	}
}

// descend reports whether to rewrite node; the caller then lowers depth again.
func (r *rewriter) descend(node ast.PositionHolder) bool {
	if r.depth++; r.depth > maxNesting {
		r.fail(node, "the code nests deeper than %d levels", maxNesting)
	}
	return r.err == nil
}

// at gives a new node the lines of the one that it stands for.
func at[T ast.PositionHolder](origin ast.PositionHolder, node T) T {
	node.SetLine(origin.Line())
	node.SetLastLine(origin.LastLine())
	return node
}

func (r *rewriter) block(stmts []ast.Stmt) []ast.Stmt {
	for i, stmt := range stmts {
		if r.descend(stmt) {
			stmts[i] = r.stmt(stmt)
		}
		r.depth--
	}
	return stmts
}

func (r *rewriter) stmt(stmt ast.Stmt) ast.Stmt {
	switch s := stmt.(type) {
	case *ast.AssignStmt:
		r.list(s.Lhs)
		r.list(s.Rhs)
		return assignment(s)
	case *ast.LocalAssignStmt:
		r.list(s.Exprs)
		// The library lets `local f = function` see itself, as only `local function f`
		// should. Only the latter has a last line; a second value ends the likeness.
		if len(s.Exprs) == 1 && s.LastLine() == 0 {
			if _, ok := s.Exprs[0].(*ast.FunctionExpr); ok {
				s.Exprs = append(s.Exprs, at(s, &ast.NilExpr{}))
			}
		}
	case *ast.FuncCallStmt:
		r.exprs(&s.Expr)
	case *ast.DoBlockStmt:
		r.block(s.Stmts)
	case *ast.WhileStmt:
		r.exprs(&s.Condition)
		s.Stmts = r.loop(s, s.Stmts)
	case *ast.RepeatStmt:
		r.exprs(&s.Condition)
		s.Stmts = r.loop(s, s.Stmts)
	case *ast.IfStmt:
		r.exprs(&s.Condition)
		r.block(s.Then)
		r.block(s.Else)
	case *ast.NumberForStmt:
		r.exprs(&s.Init, &s.Limit, &s.Step)
		s.Stmts = r.loop(s, s.Stmts)
	case *ast.GenericForStmt:
		r.list(s.Exprs)
		s.Stmts = r.loop(s, s.Stmts)
		return iteration(s)
	case *ast.FuncDefStmt:
		r.expr(s.Func)
	case *ast.ReturnStmt:
		r.list(s.Exprs)
	case *ast.BreakStmt:
		r.breaks++
	}
	return stmt
}

// temporaries declares count locals that no script can name.
func temporaries(origin ast.Stmt, prefix string, count int, values []ast.Expr) (ast.Stmt, []ast.Expr) {
	local := at(origin, &ast.LocalAssignStmt{Exprs: values})
	var names []ast.Expr
	for i := range count {
		local.Names = append(local.Names, "("+prefix+strconv.Itoa(i)+")")
		names = append(names, at(origin, &ast.IdentExpr{Value: local.Names[i]}))
	}
	return local, names
}

// assignment evaluates everything before it assigns anything. The library
// writes into a local while later values, or a call's arguments, still need it.
func assignment(s *ast.AssignStmt) ast.Stmt {
	if len(s.Lhs) == 1 && len(s.Rhs) == 1 {
		_, toName := s.Lhs[0].(*ast.IdentExpr)
		switch s.Rhs[0].(type) {
		case *ast.FuncCallExpr, *ast.LogicalOpExpr, *ast.Comma3Expr:
		default:
			toName = false
		}
		if !toName {
			return s
		}
	}
	var stmts []ast.Stmt
	for i, target := range s.Lhs {
		if field, ok := target.(*ast.AttrGetExpr); ok {
			local, names := temporaries(s, fmt.Sprint("target ", i, "."), 2, []ast.Expr{field.Object, field.Key})
			field.Object, field.Key = names[0], names[1]
			stmts = append(stmts, local)
		}
	}
	local, values := temporaries(s, "value ", len(s.Lhs), s.Rhs)
	stmts = append(stmts, local)
	for i, target := range slices.Backward(s.Lhs) {
		stmts = append(stmts, at(s, &ast.AssignStmt{Lhs: []ast.Expr{target}, Rhs: values[i : i+1]}))
	}
	return at(s, &ast.DoBlockStmt{Stmts: stmts})
}

// iteration gives a generic for exactly three values; the library counts them
// by the loop's variables.
func iteration(s *ast.GenericForStmt) ast.Stmt {
	if len(s.Exprs) == 1 && isMultiple(s.Exprs[0]) {
		return s
	}
	var local ast.Stmt
	local, s.Exprs = temporaries(s, "iterator ", 3, s.Exprs)
	return at(s, &ast.DoBlockStmt{Stmts: []ast.Stmt{local, s}})
}

// loop makes break close upvalues. The library does so only once it has seen a
// closure over a local of the loop's own block, so one is put in dead code.
func (r *rewriter) loop(s ast.Stmt, body []ast.Stmt) []ast.Stmt {
	functions, breaks := r.functions, r.breaks
	if r.block(body); r.functions == functions || r.breaks == breaks {
		return body
	}
	local, names := temporaries(s, "loop ", 1, nil)
	closure := at(s, &ast.FunctionExpr{ParList: &ast.ParList{}, Stmts: []ast.Stmt{at(s, &ast.ReturnStmt{Exprs: names})}})
	unused, _ := temporaries(s, "closure ", 1, []ast.Expr{closure})
	return append([]ast.Stmt{local, at(s, &ast.IfStmt{Condition: names[0], Then: []ast.Stmt{unused}})}, body...)
}

func (r *rewriter) list(exprs []ast.Expr) {
	for i := range exprs {
		r.exprs(&exprs[i])
	}
}

func (r *rewriter) exprs(exprs ...*ast.Expr) {
	for _, e := range exprs {
		if *e == nil {
			continue
		}
		if r.descend(*e) {
			*e = r.expr(*e)
		}
		r.depth--
	}
}

func (r *rewriter) expr(expr ast.Expr) ast.Expr {
	switch e := expr.(type) {
	case *ast.NumberExpr:
		r.number(e)
	case *ast.AttrGetExpr:
		r.exprs(&e.Object, &e.Key)
	case *ast.TableExpr:
		for _, field := range e.Fields {
			r.exprs(&field.Key, &field.Value)
		}
		return constructor(e)
	case *ast.FuncCallExpr:
		r.exprs(&e.Func, &e.Receiver)
		r.list(e.Args)
	case *ast.LogicalOpExpr:
		r.exprs(&e.Lhs, &e.Rhs)
	case *ast.RelationalOpExpr:
		r.exprs(&e.Lhs, &e.Rhs)
	case *ast.ArithmeticOpExpr:
		r.exprs(&e.Lhs, &e.Rhs)
	case *ast.UnaryMinusOpExpr:
		r.exprs(&e.Expr)
	case *ast.UnaryNotOpExpr:
		r.exprs(&e.Expr)
	case *ast.UnaryLenOpExpr:
		r.exprs(&e.Expr)
		return operator(e, Length, single(e.Expr))
	case *ast.StringConcatOpExpr:
		var operands []ast.Expr
		for link, ok := e, true; ok; link, ok = expr.(*ast.StringConcatOpExpr) {
			operands, expr = append(operands, link.Lhs), link.Rhs
		}
		operands = append(operands, single(expr))
		r.list(operands)
		return operator(e, Concat, operands...)
	case *ast.FunctionExpr:
		r.functions++
		r.block(e.Stmts)
	}
	return expr
}

// number respells a literal; the library reads a leading 0 as octal, and what
// it cannot read as NaN.
func (r *rewriter) number(e *ast.NumberExpr) {
	text := e.Value
	if strings.ContainsAny(text, "xX") {
		text += "p0"
	}
	n, err := strconv.ParseFloat(text, 64)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		r.fail(e, "malformed number near %q", e.Value)
	}
	e.Value = strconv.FormatFloat(n, 'e', -1, 64)
}

func operator(origin ast.Expr, name string, args ...ast.Expr) ast.Expr {
	return at(origin, &ast.FuncCallExpr{Func: at(origin, &ast.StringExpr{Value: name}), Args: args, AdjustRet: true})
}

func isMultiple(expr ast.Expr) bool {
	switch e := expr.(type) {
	case *ast.FuncCallExpr:
		return !e.AdjustRet
	case *ast.Comma3Expr:
		return !e.AdjustRet
	}
	return false
}

// single puts expr in parentheses.
func single(expr ast.Expr) ast.Expr {
	switch e := expr.(type) {
	case *ast.FuncCallExpr:
		e.AdjustRet = true
	case *ast.Comma3Expr:
		e.AdjustRet = true
	}
	return expr
}

// constructor avoids the library's faults in storing list items by batches: it
// takes a last `key = f()` for more items, overwrites a full batch when a keyed
// field or a call follows, and loses count after 511 batches.
func constructor(e *ast.TableExpr) ast.Expr {
	items := 0
	for _, field := range e.Fields {
		if field.Key == nil {
			items++
		} else {
			single(field.Value)
		}
	}
	if items < lua.FieldsPerFlush {
		return e
	}
	tail := e.Fields[len(e.Fields)-1].Value
	if items == len(e.Fields) && !isMultiple(tail) && items <= 511*lua.FieldsPerFlush {
		return e
	}
	if isMultiple(tail) {
		e.Fields = e.Fields[:len(e.Fields)-1]
	}
	index := 0
	for _, field := range e.Fields {
		if field.Key == nil {
			index++
			field.Key = at(e, &ast.NumberExpr{Value: strconv.Itoa(index)})
			single(field.Value)
		}
	}
	if isMultiple(tail) {
		return operator(e, Extend, e, at(e, &ast.NumberExpr{Value: strconv.Itoa(index)}), tail)
	}
	return e
}
