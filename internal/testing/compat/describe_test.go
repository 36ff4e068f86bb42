package compat

import (
	"fmt"
	"go/types"
	"strings"
)

// describe returns a line for pkg and one for each of its exported names, methods and
// fields. A line holds all that a program can depend on, so it omits parameter names.
func describe(pkg *types.Package) []string {
	d := describer{pkg: pkg}
	d.add("package %s", pkg.Name())
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		switch object := object.(type) {
		case *types.Const:
			d.add("const %s %s = %s", name, d.typeString(object.Type()), object.Val().ExactString())
		case *types.Var:
			d.add("var %s %s", name, d.typeString(object.Type()))
		case *types.Func:
			d.add("func %s%s", name, d.signature(object.Signature()))
		case *types.TypeName:
			d.addType(object)
		}
	}
	return d.lines
}

// A describer collects the lines for one package.
type describer struct {
	pkg   *types.Package
	lines []string
}

func (d *describer) add(format string, args ...any) {
	path := "hashcore" + strings.TrimPrefix(d.pkg.Path(), module)
	d.lines = append(d.lines, path+": "+fmt.Sprintf(format, args...))
}

func (d *describer) typeString(t types.Type) string {
	return types.TypeString(t, types.RelativeTo(d.pkg))
}

func (d *describer) addType(object *types.TypeName) {
	name, t := object.Name(), object.Type()
	if object.IsAlias() {
		d.add("type %s = %s", name, d.typeString(types.Unalias(t)))
	} else if s, ok := t.Underlying().(*types.Struct); ok {
		// Each field has its own line, because a struct may gain fields.
		d.add("type %s struct", name)
		for field := range s.Fields() {
			if field.Exported() {
				d.add("field %s.%s %s", name, field.Name(), d.typeString(field.Type()))
			}
		}
	} else {
		d.add("type %s %s", name, d.typeString(t.Underlying()))
	}
	if types.Comparable(t) {
		d.add("type %s is comparable", name)
	}
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		f, receiver := method.Obj().(*types.Func), name
		if types.NewMethodSet(t).Lookup(f.Pkg(), f.Name()) == nil {
			receiver = "*" + name
		}
		if f.Exported() {
			d.add("func (%s) %s%s", receiver, f.Name(), d.signature(f.Signature()))
		}
	}
}

// signature formats a function's type parameters, parameter types and result types.
func (d *describer) signature(s *types.Signature) string {
	unnamed := func(tuple *types.Tuple) *types.Tuple {
		var vars []*types.Var
		for v := range tuple.Variables() {
			vars = append(vars, types.NewParam(0, nil, "", v.Type()))
		}
		return types.NewTuple(vars...)
	}
	var typeParams []string
	for p := range s.TypeParams().TypeParams() {
		typeParams = append(typeParams, d.typeString(p)+" "+d.typeString(p.Constraint()))
	}
	plain := strings.TrimPrefix(d.typeString(types.NewSignatureType(nil, nil, nil, unnamed(s.Params()), unnamed(s.Results()), s.Variadic())), "func")
	if len(typeParams) == 0 {
		return plain
	}
	return "[" + strings.Join(typeParams, ", ") + "]" + plain
}
