package audit

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
)

// A reach says how a value leads to a package variable. Bit n is set if following
// n+1 pointers or slices from the value may arrive inside one. So taking an address
// shifts a reach left, and loading through a pointer shifts it right.
type reach int

const (
	private reach = 0  // The value does not lead to a package variable.
	shared  reach = -1 // The value points into a package variable, as do all pointers found there.
)

// A pointerTracker follows pointers to package variables through assignments,
// struct fields, arguments and results, across packages, and notes each store through
// one. It ignores the order of statements, and it does not follow a pointer into a
// call through a func value or an interface.
type pointerTracker struct {
	info    *types.Info
	reaches map[*types.Var]reach // for local variables, fields, parameters and results
	changed bool                 // whether this pass has added to reaches
	stores  map[token.Pos]bool
}

// sharedStores returns the places in lib that may store into a package variable.
func sharedStores(lib library, info *types.Info) (places []string) {
	p := &pointerTracker{info, map[*types.Var]reach{}, true, map[token.Pos]bool{}}
	for p.changed {
		p.changed = false
		for _, files := range lib.packages {
			for _, file := range files {
				p.visit(file, nil)
			}
		}
	}
	for pos := range p.stores {
		places = append(places, lib.fset.Position(pos).String())
	}
	slices.Sort(places)
	return places
}

// visit makes one pass over tree, which lies in a function with the given results.
func (p *pointerTracker) visit(tree ast.Node, results *types.Tuple) {
	ast.Inspect(tree, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Body != nil {
				p.visit(node.Body, p.info.TypeOf(node.Name).(*types.Signature).Results())
			}
			return false
		case *ast.FuncLit:
			p.visit(node.Body, p.info.TypeOf(node).(*types.Signature).Results())
			return false
		case *ast.AssignStmt:
			for i, target := range node.Lhs {
				p.assign(target, p.nth(node.Rhs, i))
			}
		case *ast.ValueSpec:
			for i, name := range node.Names {
				p.note(p.info.Defs[name], p.nth(node.Values, i))
			}
		case *ast.IncDecStmt:
			p.assign(node.X, private)
		case *ast.RangeStmt:
			if node.Key != nil {
				p.assign(node.Key, private)
			}
			if node.Value != nil {
				p.assign(node.Value, p.elements(node.X)>>1)
			}
		case *ast.ReturnStmt:
			for i := range results.Len() {
				p.note(results.At(i), p.nth(node.Results, i))
			}
		case *ast.CompositeLit:
			p.visitFields(node)
		case *ast.CallExpr:
			p.visitCall(node)
		}
		return true
	})
}

// visitFields passes the values in a struct literal on to their fields.
func (p *pointerTracker) visitFields(literal *ast.CompositeLit) {
	fields, ok := p.underlying(literal).(*types.Struct)
	if !ok {
		return
	}
	for i, element := range literal.Elts {
		if pair, keyed := element.(*ast.KeyValueExpr); keyed {
			p.note(p.info.Uses[pair.Key.(*ast.Ident)], p.value(pair.Value))
		} else {
			p.note(fields.Field(i), p.value(element))
		}
	}
}

// These match the built-in and standard functions that store through an argument,
// whose bodies the tracker does not see.
var (
	storesToFirst    = regexp.MustCompile(`^(copy|clear|append|delete|Put.*|Append.*|XORBytes|Encode|Decode|Sort.*|Reverse|Sum|Read|ReadAt)$`)
	storesToSecond   = regexp.MustCompile(`^(ReadFull|ReadAtLeast|ConstantTimeCopy)$`)
	storesToReceiver = regexp.MustCompile(`^(Write.*|Reset|Unmarshal.*)$`)
)

// visitCall passes a call's receiver and arguments on to the callee's parameters.
func (p *pointerTracker) visitCall(call *ast.CallExpr) {
	callee, receiver := p.callee(call), private
	if callee == nil {
		return
	}
	if f, ok := callee.(*types.Func); ok {
		signature := f.Origin().Signature()
		if selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && signature.Recv() != nil {
			receiver = p.value(selector.X)
			if isPointer(signature.Recv().Type()) {
				receiver = p.fields(selector)
			}
			p.note(signature.Recv(), receiver)
		}
		last := signature.Params().Len() - 1
		for i, arg := range call.Args {
			if signature.Variadic() && i >= last && !call.Ellipsis.IsValid() {
				p.note(signature.Params().At(last), p.value(arg)<<1)
			} else if i <= last {
				p.note(signature.Params().At(i), p.value(arg))
			}
		}
		if _, inModule := folderOf(pathOf(f)); inModule {
			return
		}
	}
	name := callee.Name()
	if receiver == shared && storesToReceiver.MatchString(name) ||
		p.nth(call.Args, 0) == shared && storesToFirst.MatchString(name) ||
		p.nth(call.Args, 1) == shared && storesToSecond.MatchString(name) {
		p.stores[call.Pos()] = true
	}
}

// assign handles a store of a value with reach r to target.
func (p *pointerTracker) assign(target ast.Expr, r reach) {
	if p.address(target) == shared {
		p.stores[target.Pos()] = true
	}
	// The variable or field at the root of target now leads to what the value does.
	for {
		switch e := ast.Unparen(target).(type) {
		case *ast.Ident:
			p.note(p.info.ObjectOf(e), r)
			return
		case *ast.SelectorExpr:
			p.note(p.info.Uses[e.Sel], r)
			return
		case *ast.StarExpr:
			target, r = e.X, r<<1
		case *ast.IndexExpr:
			if target = e.X; !p.isArray(e.X) {
				r <<= 1
			}
		default:
			return
		}
	}
}

// note adds r to the reach of a variable.
func (p *pointerTracker) note(object types.Object, r reach) {
	if v, ok := object.(*types.Var); ok && r&^p.reaches[v.Origin()] != 0 && holdsPointers(v.Type()) {
		p.reaches[v.Origin()] |= r
		p.changed = true
	}
}

// address returns the reach of &e.
func (p *pointerTracker) address(e ast.Expr) reach {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		v, ok := p.info.ObjectOf(e).(*types.Var)
		if !ok {
			return private
		}
		if v.Kind() == types.PackageVar {
			return shared
		}
		return p.reaches[v.Origin()] << 1
	case *ast.SelectorExpr:
		return p.fields(e) | p.address(e.Sel)
	case *ast.IndexExpr:
		return p.elements(e.X)
	case *ast.StarExpr:
		return p.value(e.X)
	}
	return p.value(e) << 1
}

// fields returns the reach of a pointer to the struct that e selects from.
func (p *pointerTracker) fields(e *ast.SelectorExpr) reach {
	selection := p.info.Selections[e]
	if selection == nil {
		return private // e is a name in another package.
	}
	r, t := p.address(e.X), p.info.TypeOf(e.X)
	// Step through the embedded fields that the selector leaves out.
	for step, index := range selection.Index() {
		if pointer, ok := t.Underlying().(*types.Pointer); ok {
			r, t = r>>1, pointer.Elem()
		}
		if step < len(selection.Index())-1 {
			embedded := t.Underlying().(*types.Struct).Field(index)
			r, t = r|p.reaches[embedded.Origin()]<<1, embedded.Type()
		}
	}
	return r
}

// elements returns the reach of a pointer to an element of e.
func (p *pointerTracker) elements(e ast.Expr) reach {
	if p.isArray(e) {
		return p.address(e)
	}
	return p.value(e)
}

// value returns the reach of e.
func (p *pointerTracker) value(e ast.Expr) (r reach) {
	if !holdsPointers(p.info.TypeOf(e)) {
		return private
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr:
		return p.address(e) >> 1
	case *ast.UnaryExpr:
		return p.address(e.X)
	case *ast.SliceExpr:
		return p.elements(e.X)
	case *ast.TypeAssertExpr:
		return p.value(e.X)
	case *ast.CallExpr:
		return p.result(e, 0)
	case *ast.CompositeLit:
		if _, isStruct := p.underlying(e).(*types.Struct); !isStruct {
			for _, element := range e.Elts {
				r |= p.value(element)
			}
		}
		if !p.isArray(e) {
			r <<= 1
		}
	}
	return r
}

// nth returns the reach of the i-th value that a list of expressions gives.
func (p *pointerTracker) nth(values []ast.Expr, i int) reach {
	if len(values) == 1 && i > 0 {
		if call, ok := ast.Unparen(values[0]).(*ast.CallExpr); ok {
			return p.result(call, i)
		}
	}
	if i < len(values) {
		return p.value(values[i])
	}
	return private
}

// result returns the reach of a call's i-th result.
func (p *pointerTracker) result(call *ast.CallExpr, i int) reach {
	switch callee := p.callee(call).(type) {
	case *types.Func:
		if results := callee.Origin().Signature().Results(); i < results.Len() {
			return p.reaches[results.At(i)]
		}
	case *types.Builtin: // such as append and unsafe.Slice
		return p.nth(call.Args, 0)
	default:
		if p.info.Types[call.Fun].IsType() { // a conversion
			return p.value(call.Args[0])
		}
	}
	return private
}

// callee returns the function, type or variable that a call names, or nil.
func (p *pointerTracker) callee(call *ast.CallExpr) types.Object {
	name := ast.Unparen(call.Fun)
	if instance, ok := name.(*ast.IndexExpr); ok {
		name = instance.X
	}
	switch name := name.(type) {
	case *ast.Ident:
		return p.info.Uses[name]
	case *ast.SelectorExpr:
		return p.info.Uses[name.Sel]
	}
	return nil
}

func (p *pointerTracker) underlying(e ast.Expr) types.Type { return p.info.TypeOf(e).Underlying() }

func (p *pointerTracker) isArray(e ast.Expr) bool {
	_, ok := p.underlying(e).(*types.Array)
	return ok
}

func isPointer(t types.Type) bool {
	_, ok := t.Underlying().(*types.Pointer)
	return ok
}

func pathOf(f *types.Func) string {
	if f.Pkg() == nil { // the method of type error
		return ""
	}
	return f.Pkg().Path()
}

// holdsPointers reports whether a copy of a value of type t can lead to writable memory.
func holdsPointers(t types.Type) bool {
	if t == nil {
		return false
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Kind() == types.UnsafePointer
	case *types.Signature:
		return false
	case *types.Array:
		return holdsPointers(t.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return holdsPointers(f.Type()) })
	}
	return true
}
