use super::overload::names;
use super::*;
use crate::Stage;
use crate::front::glsl::dialect::Dialect;
use crate::front::glsl::extensions::{Extension, ExtensionSet};
use crate::front::glsl::names::Names;
use crate::front::glsl::qualifiers::Storage;
use crate::front::glsl::types::Types;

fn dialect(version: u16, stage: Stage) -> Dialect {
    Dialect {
        version,
        es: false,
        compat: version < 140,
        lenient: false,
        stage,
        extensions: ExtensionSet::default(),
    }
}

fn available(name: &str, dialect: &Dialect) -> Vec<&'static Overload> {
    overloads(name, dialect)
        .iter()
        .filter(|overload| overload.is_available(dialect))
        .collect()
}

#[test]
fn no_call_is_ambiguous_between_identical_overloads() {
    for &stage in Stage::ALL {
        let mut everything = dialect(460, stage);
        everything.compat = true;
        Extension::all().for_each(|extension| everything.extensions.set(extension, true));
        for name in names() {
            let types = |overload: &Overload| overload.params.iter().map(|p| p.ty).collect();
            let signatures: Vec<Vec<_>> = available(name, &everything)
                .into_iter()
                .map(types)
                .collect();
            for (i, signature) in signatures.iter().enumerate() {
                assert!(
                    !signatures[..i].contains(signature),
                    "{name}{signature:?} twice"
                );
            }
        }
    }
}

#[test]
fn overloads_arrive_with_their_types() {
    // Seven forms of `min` for each component type: float and int; then uint; then double.
    let count = |version| available("min", &dialect(version, Stage::Vertex)).len();
    assert_eq!([110, 130, 400].map(count), [14, 21, 28]);
    let count = |version| available("matrixCompMult", &dialect(version, Stage::Vertex)).len();
    assert_eq!([110, 120, 400].map(count), [3, 9, 18]);
}

#[test]
fn bias_is_for_fragment_shaders_and_old_lod_for_vertex_shaders() {
    let count = |name, stage| available(name, &dialect(110, stage)).len();
    assert_eq!(
        count("texture2D", Stage::Fragment),
        2 * count("texture2D", Stage::Vertex)
    );
    assert_eq!(count("texture2DLod", Stage::Fragment), 0);
    assert_ne!(count("texture2DLod", Stage::Vertex), 0);
}

#[test]
fn variables_depend_on_stage_and_profile() {
    let storage = |name, version, stage| {
        let mut types = Types::default();
        let mut names = Names::default();
        variable(name, &dialect(version, stage), &mut types, &mut names).map(|v| v.storage)
    };
    assert_eq!(
        storage("gl_TexCoord", 110, Stage::Vertex),
        Some(Storage::Out)
    );
    assert_eq!(
        storage("gl_TexCoord", 110, Stage::Fragment),
        Some(Storage::In)
    );
    assert_eq!(storage("gl_TexCoord", 150, Stage::Vertex), None);
    assert_eq!(
        storage("gl_TextureMatrixInverse", 120, Stage::Vertex),
        Some(Storage::Uniform)
    );
    assert_eq!(storage("gl_VertexID", 120, Stage::Vertex), None);
}
