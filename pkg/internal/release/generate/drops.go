package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"slices"
	"strings"
)

// drop says that the API server overwrites a Go field of this name while a gate is off. The name is in lower case.
type drop struct{ gate, field string }

// gatedDrops reads the code that prepares objects for storage. The fields' comments are no guide: many name a gate
// that only widens them, and many that are gated name none.
func gatedDrops(source fs.FS) (map[drop]bool, error) {
	drops := map[drop]bool{}
	for _, folder := range []string{"pkg/api", "pkg/registry"} {
		err := fs.WalkDir(source, folder, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, "/util.go") && !strings.HasSuffix(path, "/strategy.go") {
				return err
			}
			text, err := fs.ReadFile(source, path)
			if err != nil {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), path, text, parser.SkipObjectResolution)
			if err == nil {
				findDrops(file, nil, drops)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return drops, nil
}

// findDrops notes the assignments that run only while the closed gates are off.
func findDrops(root ast.Node, closed []string, drops map[drop]bool) {
	ast.Inspect(root, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.AssignStmt:
			if target, isField := n.Lhs[0].(*ast.SelectorExpr); isField {
				for _, gate := range closed {
					drops[drop{gate, strings.ToLower(target.Sel.Name)}] = true
				}
			}
		case *ast.IfStmt:
			open, shut := gatesIn(n.Cond, false)
			if findDrops(n.Body, slices.Concat(closed, shut), drops); n.Else != nil {
				findDrops(n.Else, slices.Concat(closed, open), drops)
			}
			return false
		case *ast.BlockStmt:
			rest := closed
			for _, statement := range n.List {
				findDrops(statement, rest, drops)
				if guard, isIf := statement.(*ast.IfStmt); isIf && len(guard.Body.List) == 1 {
					if _, leaves := guard.Body.List[0].(*ast.ReturnStmt); leaves {
						open, _ := gatesIn(guard.Cond, false)
						rest = slices.Concat(rest, open)
					}
				}
			}
			return false
		}
		return true
	})
}

// gatesIn returns the gates that a condition tests for being on, and for being off.
func gatesIn(condition ast.Expr, negated bool) (open, shut []string) {
	switch e := condition.(type) {
	case *ast.ParenExpr:
		return gatesIn(e.X, negated)
	case *ast.UnaryExpr:
		return gatesIn(e.X, negated != (e.Op == token.NOT))
	case *ast.BinaryExpr:
		leftOpen, leftShut := gatesIn(e.X, negated)
		rightOpen, rightShut := gatesIn(e.Y, negated)
		return slices.Concat(leftOpen, rightOpen), slices.Concat(leftShut, rightShut)
	case *ast.CallExpr:
		if method, isMethod := e.Fun.(*ast.SelectorExpr); isMethod && method.Sel.Name == "Enabled" && len(e.Args) == 1 {
			if gate, named := e.Args[0].(*ast.SelectorExpr); named && negated {
				return nil, []string{gate.Sel.Name}
			} else if named {
				return []string{gate.Sel.Name}, nil
			}
		}
	}
	return nil, nil
}
