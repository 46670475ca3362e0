package codegen

// class emits a struct with every member of c, and a constant for each by which it is encoded and decoded.
func (g *goFile) class(c *class) {
	kind := "interaction class"
	memberKind := "Parameter"
	if c.isObject {
		kind = "object class"
		memberKind = "Attribute"
	}
	g.comment(c.identifier, "the "+kind, c.fullName, c.semantics)
	fields := g.structType(c.identifier, c.members, "AppendMember", "UnmarshalMember")

	memberType := g.global.claim(c.identifier + memberKind)
	constants := make([]string, len(c.members))
	g.line("// %s names a member of %s.\ntype %[1]s int\n\n// The members of %[2]s.\nconst (", memberType, c.identifier)
	for i, f := range c.members {
		constants[i] = g.global.claim(c.identifier, f.Name)
		g.line("%s %s = %d", constants[i], memberType, i)
	}
	names := "namesOf" + c.identifier
	g.line(")\n\nvar %s = []string{", names)
	for _, f := range c.members {
		g.line("%q,", f.Name)
	}
	g.line("}\n\n// String returns the member's name in the object model.\nfunc (m %s) String() string {", memberType)
	g.line("if m >= 0 && int(m) < len(%s) {\nreturn %[1]s[m]\n}", names)
	g.line("return %sSprint(\"member \", int(m))\n}\n", g.qualifier("fmt"))

	g.line("// AppendMember appends the HLA encoding of one member of v to b.")
	g.line("func (v *%s) AppendMember(b []byte, m %s) ([]byte, error) {", c.identifier, memberType)
	g.line("w := %sNewWriter(b)\nswitch m {", g.qualifier(encodingPath))
	for i, f := range c.members {
		g.line("case %s:", constants[i])
		g.write(placeOf("v."+fields[i], "&w", f.Layout), f.Layout)
	}
	g.line("default:\nw.Fail(%q)\n}\nreturn w.Finish(m.String())\n}\n", "not in "+c.fullName)

	g.line("// UnmarshalMember decodes data into one member of v, reusing the memory of its slices.")
	g.line("func (v *%s) UnmarshalMember(data []byte, m %s) error {", c.identifier, memberType)
	g.line("r := encoding.NewReader(data)\nswitch m {")
	for i, f := range c.members {
		g.line("case %s:", constants[i])
		g.read(placeOf("v."+fields[i], "&r", f.Layout), f.Layout)
		g.end(f.Layout)
	}
	g.line("default:\nr.Fail(%q)\n}\nreturn r.Err(m.String())\n}\n", "not in "+c.fullName)
	g.binder(c, memberType, names)
}

const (
	peerPath  = "github.com/meshrti/meshrti/peer"
	typedPath = peerPath + "/typed"
)

// binder emits the function that gives a class its publish, subscribe and send methods.
func (g *goFile) binder(c *class, memberType, names string) {
	kind := "Interactions"
	name := g.global.claim("Bind" + c.identifier)
	if c.isObject {
		kind = "Objects"
	}
	g.line("// %s looks %s up in the execution that p has joined.", name, c.identifier)
	g.line("func %s(p *%sPeer) (*%s%s[*%s, %s], error) {",
		name, g.qualifier(peerPath), g.qualifier(typedPath), kind, c.identifier, memberType)
	g.line("return typed.Bind%s(p, typed.Class[*%s, %s]{", kind, c.identifier, memberType)
	g.line("Name: %q, Members: %s,", c.fullName, names)
	g.line("Append: (*%s).AppendMember, Unmarshal: (*%[1]s).UnmarshalMember,\n})\n}\n", c.identifier)
}
