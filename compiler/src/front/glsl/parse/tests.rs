use super::*;
use crate::front::glsl::ast::{Declaration, ExprKind, Stmt, StmtKind};
use crate::front::glsl::preprocess::preprocess;
use crate::{Api, CompileError, ProgramSource, Stage, UnitSource};

fn parse_text(text: &str) -> std::result::Result<Ast, CompileError> {
    let unit = UnitSource::new(Stage::Vertex, text);
    let (map, mut names) = (SourceMap::new(0, &unit), Names::default());
    let program = ProgramSource::new(Api::Core);
    let output = preprocess(&program, &unit, &map, &mut names, &mut Default::default())?;
    Ok(parse(&output.tokens, &output.dialect, &map, &names)?)
}

fn first_statement(ast: &Ast) -> &Stmt {
    match &ast.declarations[0] {
        Declaration::Function(function) => &function.body.as_ref().unwrap()[0],
        other => panic!("not a function: {other:?}"),
    }
}

/// The expression with parentheses around each operator and its operands.
fn grouped(expression: &str) -> String {
    fn show(ast: &Ast, id: ExprId, text: &str) -> String {
        let child = |id| show(ast, id, text);
        match ast[id].kind {
            ExprKind::Unary(op, a) => format!("({}{})", op.spelling(), child(a)),
            ExprKind::Binary(op, a, b) => format!("({} {} {})", child(a), op.spelling(), child(b)),
            ExprKind::Assign(_, a, b) => format!("({} = {})", child(a), child(b)),
            ExprKind::Select(a, b, c) => format!("({} ? {} : {})", child(a), child(b), child(c)),
            _ => text[ast[id].span.start as usize..ast[id].span.end as usize].to_owned(),
        }
    }
    let text = format!("void f() {{ {expression}; }}");
    let ast = parse_text(&text).unwrap();
    match first_statement(&ast).kind {
        StmtKind::Expr(id) => show(&ast, id, &text),
        _ => panic!("not an expression"),
    }
}

#[test]
fn operators_bind_by_precedence() {
    assert_eq!(
        grouped("a - b - c * -d.x[1]++"),
        "((a - b) - (c * (-d.x[1]++)))"
    );
    assert_eq!(
        grouped("a || b ^^ c && d | e ^ f & g"),
        "(a || (b ^^ (c && (d | (e ^ (f & g))))))"
    );
    assert_eq!(
        grouped("a == b < c << d + e"),
        "(a == (b < (c << (d + e))))"
    );
    assert_eq!(
        grouped("a = b = c ? d : e ? f : g = h"),
        "(a = (b = (c ? d : (e ? f : (g = h)))))"
    );
}

#[test]
fn tells_declarations_from_expressions() {
    let declares = |statement: &str| {
        let ast = parse_text(&format!("void f() {{ {statement}; }}")).unwrap();
        matches!(first_statement(&ast).kind, StmtKind::Declaration(_))
    };
    for statement in [
        "S s",
        "S[a[1]][2] s",
        "float[] a = b",
        "float",
        "const int i = 1",
        "int g()",
    ] {
        assert!(declares(statement), "{statement}");
    }
    for statement in [
        "s",
        "S[2](a, b)",
        "a[1][2] = b",
        "float(1)",
        "float[](a)[0]",
        "a * b",
    ] {
        assert!(!declares(statement), "{statement}");
    }
}

#[test]
fn else_belongs_to_the_nearest_if() {
    let ast = parse_text("void f() { if (a) if (b) x; else y; }").unwrap();
    let StmtKind::If(_, inner, None) = &first_statement(&ast).kind else {
        panic!("the outer `if` has an `else`");
    };
    assert!(matches!(inner.kind, StmtKind::If(_, _, Some(_))));
}

#[test]
fn keywords_depend_on_the_version() {
    for (word, free_in, taken_in) in [
        ("uint", "120", "130"),
        ("mat2x3", "110", "120"),
        ("sample", "330", "400"),
        ("buffer", "300 es", "310 es"),
        ("packed", "140", "130"),
        ("filter", "100", "300 es"),
        ("image2D", "120", "130"),
        (
            "int64_t",
            "460",
            "400\n#extension GL_ARB_gpu_shader_int64 : enable",
        ),
    ] {
        let parses =
            |version: &str| parse_text(&format!("#version {version}\nint {word};")).is_ok();
        assert!(parses(free_in) && !parses(taken_in), "{word}");
    }
}
