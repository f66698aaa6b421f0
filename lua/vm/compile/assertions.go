package compile

import (
	"slices"
	"strings"

	"github.com/yuin/gopher-lua/ast"
)

// This file tells an assertion what only its source shows, and checks the places
// in it where Lua answers a slip with 0, nil or "unequal" instead of an error.

// A Form is how an argument of an assertion is written.
type Form byte

// The forms.
const (
	Unknown   Form = 0 // no argument, or an assertion that is not called as assert.name(...)
	Nil       Form = 'n'
	Scalar    Form = '1' // a number, true or false
	Text      Form = 's'
	Parameter Form = 'p' // of the enclosing function
	Variable  Form = 'v'
	Result    Form = 'r' // of a call, or of #
	Lambda    Form = 'f'
	Other     Form = 'o'
)

// IsLiteral reports whether the value is spelt out.
func (f Form) IsLiteral() bool { return f == Nil || f == Scalar || f == Text }

func (r *rewriter) form(expr ast.Expr) Form {
	switch e := expr.(type) {
	case *ast.NilExpr:
		return Nil
	case *ast.NumberExpr, *ast.TrueExpr, *ast.FalseExpr:
		return Scalar
	case *ast.StringExpr:
		return Text
	case *ast.FuncCallExpr, *ast.UnaryLenOpExpr:
		return Result
	case *ast.FunctionExpr:
		return Lambda
	case *ast.IdentExpr:
		if slices.Contains(r.parameters, e.Value) {
			return Parameter
		}
		return Variable
	}
	return Other
}

func isName(expr ast.Expr, names ...string) bool {
	name, ok := expr.(*ast.IdentExpr)
	return ok && slices.Contains(names, name.Value)
}

// lastName is the c of a.b.c, or "".
func lastName(expr ast.Expr) string {
	if field, ok := expr.(*ast.AttrGetExpr); ok {
		if name, ok := field.Key.(*ast.StringExpr); ok {
			return name.Value
		}
	}
	return ""
}

func compares(assertion string) bool {
	return slices.ContainsFunc([]string{"equal", "equals", "same"}, func(end string) bool { return strings.HasSuffix(assertion, end) })
}

// isAssertion leaves out a module's plain assert, with which libraries check their own arguments.
func (r *rewriter) isAssertion(call *ast.FuncCallExpr) bool {
	root := call.Func
	for field, ok := root.(*ast.AttrGetExpr); ok; field, ok = root.(*ast.AttrGetExpr) {
		root = field.Object
	}
	return isName(root, "assert") && (r.script || root != call.Func)
}

// statement prepares a call that is a statement, before it is rewritten.
func (r *rewriter) statement(call *ast.FuncCallExpr) {
	if isName(call.Func, "it", "test", "spec", "describe", "context") {
		r.checks++
	}
	if r.plain = isName(call.Func, "assert"); lastName(call.Func) == "eventually" && len(call.Args) > 0 {
		if fn, ok := call.Args[0].(*ast.FunctionExpr); ok && len(fn.Stmts) > 0 {
			if last, ok := fn.Stmts[len(fn.Stmts)-1].(*ast.ReturnStmt); ok && len(last.Exprs) > 0 {
				r.condition(&last.Exprs[0], 0)
			}
		}
	}
	if !r.isAssertion(call) {
		return
	}
	r.checks++
	var forms []byte
	for i := range call.Args {
		forms = append(forms, byte(r.form(call.Args[i])))
		if i == 0 || i == 1 && compares(lastName(call.Func)) { // any other is a message or an option
			r.condition(&call.Args[i], 0)
		}
	}
	call.Args = []ast.Expr{passing(call, Written, slices.Insert(call.Args, 0, text(call, string(forms)))...)}
}

func text(origin ast.Expr, value string) ast.Expr { return at(origin, &ast.StringExpr{Value: value}) }

// passing is an operator that may have several results.
func passing(origin ast.Expr, name string, args ...ast.Expr) ast.Expr {
	return at(origin, &ast.FuncCallExpr{Func: text(origin, name), Args: args})
}

// condition adds the checks to an expression whose value decides. It stops at an
// `or`, where the author allows for a first answer that is empty.
func (r *rewriter) condition(expr *ast.Expr, depth int) {
	if depth++; depth > 10 {
		return
	}
	switch e := (*expr).(type) {
	case *ast.IdentExpr:
		r.judged[judgement{e.Value, r.plain}]++
	case *ast.UnaryNotOpExpr:
		r.condition(&e.Expr, depth)
	case *ast.LogicalOpExpr:
		if e.Operator == "and" {
			r.condition(&e.Lhs, depth)
			r.condition(&e.Rhs, depth)
		} else if _, compared := e.Lhs.(*ast.RelationalOpExpr); compared && r.plain && isNumberOrText(e.Rhs) {
			r.fail(e, "this is always true; for `a == 1 or 2` write `a == 1 or a == 2`")
		}
	case *ast.RelationalOpExpr:
		r.refuseNegated(e)
		spelt := r.form(e.Lhs).IsLiteral() && r.form(e.Rhs).IsLiteral()
		r.condition(&e.Lhs, depth)
		r.condition(&e.Rhs, depth)
		if !spelt && e.Operator == "==" {
			*expr = operator(e, Equal, e.Lhs, single(e.Rhs))
		} else if !spelt && e.Operator == "~=" {
			*expr = at(e, &ast.UnaryNotOpExpr{Expr: operator(e, Equal, e.Lhs, single(e.Rhs))})
		}
	case *ast.UnaryLenOpExpr:
		list(&e.Expr)
	case *ast.AttrGetExpr:
		if r.form(e.Key).IsLiteral() {
			e.Object = operator(e, Fields, e.Object, e.Key)
		}
	case *ast.FuncCallExpr:
		if isName(e.Func, "pcall") {
			*expr = verdictOf(e, r.plain)
		}
	}
}

func isNumberOrText(expr ast.Expr) bool {
	switch expr.(type) {
	case *ast.NumberExpr, *ast.StringExpr:
		return true
	}
	return false
}

// refuseNegated is for `not count == 0`, which compares a boolean with the number.
func (r *rewriter) refuseNegated(e *ast.RelationalOpExpr) {
	if _, negated := e.Lhs.(*ast.UnaryNotOpExpr); negated && r.script && isNumberOrText(e.Rhs) {
		r.fail(e, "'not' takes only the first value, so this comparison has one answer; write not (a %s b)", e.Operator)
	}
}

func list(expr *ast.Expr) {
	if _, spelt := (*expr).(*ast.TableExpr); !spelt {
		*expr = operator(*expr, List, single(*expr))
	}
}

func verdictOf(pcall *ast.FuncCallExpr, plain bool) ast.Expr {
	var flag ast.Expr = &ast.FalseExpr{}
	if plain {
		flag = &ast.TrueExpr{}
	}
	verdict := passing(pcall, Verdict, at(pcall, flag), pcall)
	if pcall.AdjustRet {
		pcall.AdjustRet = false
		return single(verdict)
	}
	return verdict
}

// checkedLoop is for a loop that holds assertions or tests, which a dictionary would skip.
func checkedLoop(over ast.Expr) {
	call, ok := over.(*ast.FuncCallExpr)
	if !ok || len(call.Args) != 1 {
		return
	}
	// The loop is rewritten already, so # is an operator.
	if name, _ := call.Func.(*ast.StringExpr); isName(call.Func, "ipairs") || name != nil && name.Value == Length {
		list(&call.Args[0])
	}
}

// judgement is a variable that stands in an assertion, which is a plain assert or not.
type judgement struct {
	name  string
	plain bool
}

// watchPcall takes `local ok, err = pcall(...)`. Its result is called at the end of the
// block, and checks the pcall if an assertion has judged ok and nothing has read err.
func (r *rewriter) watchPcall(stmt ast.Stmt) (atEnd func()) {
	s, ok := stmt.(*ast.LocalAssignStmt)
	if !ok || len(s.Exprs) != 1 {
		return nil
	}
	call, ok := s.Exprs[0].(*ast.FuncCallExpr)
	if !ok || !isName(call.Func, "pcall") {
		return nil
	}
	names := append(slices.Clip(s.Names), "")
	plainly, fully := judgement{names[0], true}, judgement{names[0], false}
	plain, full, mentions := r.judged[plainly], r.judged[fully], r.mentions[names[1]]
	return func() {
		if (r.judged[plainly] > plain || r.judged[fully] > full) && r.mentions[names[1]] == mentions {
			s.Exprs[0] = verdictOf(call, r.judged[fully] == full)
		}
	}
}
