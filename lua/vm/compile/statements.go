package compile

import (
	"fmt"
	"slices"
	"strconv"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// maxNesting bounds the recursion of the rewriter and of the library's compiler.
const (
	maxNesting = 1000
	tooDeep    = "the code nests deeper than %d levels"
)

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
		r.fail(node, tooDeep, maxNesting)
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
	if !slices.ContainsFunc(stmts, isLabel) {
		return stmts
	}
	var out []ast.Stmt
	for i, stmt := range stmts {
		// A label that ends its block must stay last, or goto cannot skip a local.
		if out = append(out, stmt); isLabel(stmt) && i < len(stmts)-1 {
			out = append(out, padding(stmt))
		}
	}
	return out
}

func isLabel(stmt ast.Stmt) bool {
	_, ok := stmt.(*ast.LabelStmt)
	return ok
}

// padding is one harmless instruction. The library miscompiles a jump back to
// an instruction that is a jump itself, so each such target gets this instead.
func padding(origin ast.Stmt) ast.Stmt {
	local, _ := temporaries(origin, "padding ", 1, nil)
	return at(origin, &ast.DoBlockStmt{Stmts: []ast.Stmt{local}})
}

// padded is "0 == 0 and condition", for the same reason.
func padded(condition ast.Expr) ast.Expr {
	zero := at(condition, &ast.NumberExpr{Value: "0"})
	holds := at(condition, &ast.RelationalOpExpr{Operator: "==", Lhs: zero, Rhs: zero})
	return at(condition, &ast.LogicalOpExpr{Operator: "and", Lhs: holds, Rhs: condition})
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
		if reader := resultReader(s.Expr); reader != "" {
			s.Expr = operator(s.Expr, reader, s.Expr)
		}
	case *ast.DoBlockStmt:
		s.Stmts = r.block(s.Stmts)
	case *ast.WhileStmt:
		r.exprs(&s.Condition)
		s.Condition = padded(s.Condition)
		s.Stmts = r.loop(s, s.Stmts)
	case *ast.RepeatStmt:
		r.exprs(&s.Condition)
		s.Stmts = slices.Insert(r.loop(s, s.Stmts), 0, padding(s))
	case *ast.IfStmt:
		r.exprs(&s.Condition)
		s.Then, s.Else = r.block(s.Then), r.block(s.Else)
	case *ast.NumberForStmt:
		r.exprs(&s.Init, &s.Limit, &s.Step)
		s.Stmts = r.loop(s, s.Stmts)
	case *ast.GenericForStmt:
		r.list(s.Exprs)
		s.Stmts = slices.Insert(r.loop(s, s.Stmts), 0, padding(s))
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

// resultReader is the operator for a call that returns an error instead of raising it, or "".
func resultReader(expr ast.Expr) string {
	call, ok := expr.(*ast.FuncCallExpr)
	if !ok {
		return ""
	}
	switch fn := call.Func.(type) {
	case *ast.IdentExpr:
		if fn.Value == "pcall" || fn.Value == "xpcall" {
			return Pcall
		}
	case *ast.AttrGetExpr:
		library, _ := fn.Object.(*ast.IdentExpr)
		name, _ := fn.Key.(*ast.StringExpr)
		if library != nil && name != nil && library.Value == "coroutine" && name.Value == "resume" {
			return Resume
		}
	}
	return ""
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
	if body = r.block(body); r.functions == functions || r.breaks == breaks {
		return body
	}
	local, names := temporaries(s, "loop ", 1, nil)
	closure := at(s, &ast.FunctionExpr{ParList: &ast.ParList{}, Stmts: []ast.Stmt{at(s, &ast.ReturnStmt{Exprs: names})}})
	unused, _ := temporaries(s, "closure ", 1, []ast.Expr{closure})
	return append([]ast.Stmt{local, at(s, &ast.IfStmt{Condition: names[0], Then: []ast.Stmt{unused}})}, body...)
}
