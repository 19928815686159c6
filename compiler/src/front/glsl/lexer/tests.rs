use xxhash_rust::xxh3::xxh3_64;

use super::*;

/// The text under each token's span.
fn pieces(text: &str) -> Vec<&str> {
    let tokens = tokenize(text, &mut Names::default()).unwrap();
    let piece = |token: &Token| &text[token.span.start as usize..token.span.end as usize];
    tokens.iter().map(piece).collect()
}

#[test]
fn takes_the_longest_operator() {
    assert_eq!(
        pieces("a<<=b+++c^^d"),
        ["a", "<<=", "b", "++", "+", "c", "^^", "d"]
    );
}

#[test]
fn ends_numbers_where_glsl_does() {
    assert_eq!(
        pieces("1.e-3f+.5 0x1e+2"),
        ["1.e-3f", "+", ".5", "0x1e", "+", "2"]
    );
    assert_eq!(pieces("1.0.xx"), ["1.0", ".", "xx"]);
}

#[test]
fn a_string_with_only_escaped_quotes_ends_at_the_last() {
    assert_eq!(
        pieces(r#""a\"b" "c\" d\" e"#),
        [r#""a\"b""#, r#""c\" d\""#, "e"]
    );
}

#[test]
fn the_hash_is_that_of_the_tokens_between_spaces() {
    let spelled = b" # define F( x ) x\n # define G ( x )\n a += 1.e-3 ; ";
    assert_eq!(
        hash("#define F(x) x\n#define G (x)\na+=1.e-3;"),
        xxh3_64(spelled)
    );
}

#[test]
fn keeps_spans_across_continuations() {
    assert_eq!(
        pieces("a\\\r\nb c\\\n // d \\\n e\nf"),
        ["a\\\r\nb", "c", "f"]
    );
}

#[test]
fn hash_ignores_comments_and_spacing() {
    let plain = hash("#define A 1\nint x = A;");
    assert_eq!(
        plain,
        hash("\u{feff} # define\tA 1 // \u{fffd}\r\n\r\nint/**/x\n=A ;\n")
    );
    assert_ne!(plain, hash("#define A 1 int\nx = A;"));
    assert_ne!(plain, hash("#define A 1\nintx = A;"));
    assert_ne!(hash("#define F(x)"), hash("#define F (x)"));
    assert_ne!(hash("int x;"), hash("int x; /* open"));
    assert_ne!(hash("int y; /* open"), hash("int x; /* open"));
}

#[test]
fn a_long_line_is_read_in_pieces_and_a_long_directive_whole() {
    let line = "a ".repeat(MAX_CODE_TOKENS) + "# b";
    assert_eq!(directives(&line, false), [""; 0]);
    let directive = format!("#{line}");
    assert_eq!(directives(&directive, false), [directive]);
}

/// The text of each directive.
fn directives(text: &str, skips: bool) -> Vec<String> {
    let (mut lexer, mut names) = (Lexer::new(text), Names::default());
    let (mut found, mut tokens) = (Vec::new(), Vec::new());
    loop {
        let skipped = if skips { lexer.skip_code() } else { Ok(()) };
        match skipped.and_then(|()| lexer.read(&mut tokens, &mut names)) {
            Ok(Some(Piece::Directive)) => {
                let span = tokens[0].span.to(tokens[tokens.len() - 1].span);
                found.push(text[span.start as usize..span.end as usize].to_owned());
            }
            Ok(Some(Piece::Code)) => assert!(!skips, "{text:?}"),
            Ok(None) => return found,
            Err(OpenComment(span)) => return vec![format!("open at {}", span.start)],
        }
    }
}

#[test]
fn skipping_code_finds_the_directives_that_reading_it_does() {
    let pieces = [
        "a", "#", "/", "/*", "*/", "/**/", "\"", "\\", "\n", " ", "\u{feff}",
    ];
    for index in 0..pieces.len().pow(4) {
        let piece = |place| pieces[index / pieces.len().pow(place) % pieces.len()];
        let text = [0, 1, 2, 3].map(piece).concat() + "#x";
        assert_eq!(
            directives(&text, true),
            directives(&text, false),
            "{text:?}"
        );
    }
}
