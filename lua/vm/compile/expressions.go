package compile

import (
	"slices"
	"strconv"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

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
		// The library would compile it as NaN.
		if _, ok := lua.ToNumber(lua.LString(e.Value)); !ok {
			r.fail(e, "malformed number near %q", e.Value)
		}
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
		e.Stmts = r.block(e.Stmts)
	}
	return expr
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

const maxBatches = 511

// constructor avoids the library's faults in storing list items by batches: it
// takes a last `key = f()` for more items, overwrites a full batch when a keyed
// field or a call follows, and loses count after maxBatches.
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
	if items == len(e.Fields) && !isMultiple(tail) && items <= maxBatches*lua.FieldsPerFlush {
		return e
	}
	if isMultiple(tail) {
		e.Fields = e.Fields[:len(e.Fields)-1]
	}
	// Each key takes one of the function's 262,144 constants, so items stay as they are up to the
	// first keyed field, and short of a full batch.
	plain := slices.IndexFunc(e.Fields, func(field *ast.Field) bool { return field.Key != nil })
	if plain < 0 {
		plain = len(e.Fields)
	}
	if plain = min(plain, maxBatches*lua.FieldsPerFlush); plain%lua.FieldsPerFlush == 0 {
		plain--
	}
	index := 0
	for _, field := range e.Fields {
		if single(field.Value); field.Key == nil {
			if index++; index > plain {
				field.Key = at(e, &ast.NumberExpr{Value: strconv.Itoa(index)})
			}
		}
	}
	if isMultiple(tail) {
		return operator(e, Extend, e, at(e, &ast.NumberExpr{Value: strconv.Itoa(index)}), tail)
	}
	return e
}
