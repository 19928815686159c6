use crate::{Api, CompileError, Pipeline, Program, ProgramSource, Stage, UnitSource, compile};

fn assemble(text: &str) -> Result<Program, CompileError> {
    let stage = if text.starts_with("!!ARBvp") {
        Stage::Vertex
    } else {
        Stage::Fragment
    };
    let unit = UnitSource::new(stage, text)
        .language(crate::Language::Arb)
        .first_line(10);
    compile(
        &ProgramSource::new(Api::Compatibility).unit(unit),
        &Pipeline::standard().validate(true),
    )
}

#[test]
fn every_kind_of_state_compiles() {
    for binding in [
        "material.back.shininess",
        "light[1].attenuation",
        "light[0].spot.direction",
        "lightmodel.ambient",
        "lightmodel.front.scenecolor",
        "lightprod[2].back.diffuse",
        "texgen[1].object.q",
        "texenv.color",
        "fog.params",
        "clip[3].plane",
        "point.attenuation",
        "depth.range",
        "matrix.texture[1].invtrans.row[2]",
    ] {
        let text =
            format!("!!ARBfp1.0 OPTION ARB_fog_exp2; MOV result.color, state.{binding}; END");
        assert_eq!(assemble(&text).err(), None, "{binding}");
    }
}

#[test]
fn comments_and_spacing_do_not_move_the_hash() {
    let hash = |text| {
        let unit = UnitSource::new(Stage::Vertex, text).language(crate::Language::Arb);
        crate::source_hash(&ProgramSource::new(Api::Compatibility).unit(unit))
    };
    let plain = hash("!!ARBvp1.0 MOV result.color, {.5, 1e0}; END");
    assert_eq!(
        hash("!!ARBvp1.0\r\n# é\r\nMOV\tresult.color,{.5,1e0};\r\nEND more"),
        plain
    );
    assert_ne!(hash("!!ARBvp1.0 MOV result.color, {.6, 1e0}; END"), plain);
}

#[test]
fn a_mistake_is_an_error_on_its_line() {
    for (code, message) in [
        ("MOV t, u;", "`u` is not declared"),
        ("TEMP t;", "`t` already has a meaning"),
        ("MOV t.yx, t;", "expected a write mask, found `yx`"),
        (
            "MOV t, t.rgba;",
            "expected a swizzle of one or four components, found `rgba`",
        ),
        (
            "RCP t, t;",
            "expected one component, such as `.x`, found `t`",
        ),
        (
            "SIN t, t.x;",
            "expected an instruction, a declaration or `END`, found `SIN`",
        ),
        (
            "PARAM p[3] = { program.env[0..1] };",
            "an array of 3 is given 2 vectors",
        ),
        (
            "PARAM p[] = { 1, 2 }; MOV t, p[2];",
            "expected a whole number below 2, found `2`",
        ),
        (
            "MOV t, state.matrix.mvp;",
            "only an array takes several vectors",
        ),
        ("MOV t, t", "expected `;`, but the program ends"),
    ] {
        let error = assemble(&format!("!!ARBvp1.0\nTEMP t;\n{code}")).unwrap_err();
        let diagnostic = &error.diagnostics()[0];
        assert_eq!(diagnostic.message, message);
        assert_eq!(diagnostic.location.as_ref().unwrap().line, 12, "{code}");
    }
}
