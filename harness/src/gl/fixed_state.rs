//! The values of the built-in uniforms, such as `gl_ProjectionMatrix`.
//!
//! Most of this state has no command that sets it, and keeps the initial value that the
//! compatibility profile's state tables give.

use smallvec::{SmallVec, smallvec};
use snout_compiler::reflection::{self, LightField, MaterialField, MatrixForm, MatrixStack};

use super::matrix::Matrix;
use super::state::State;
use super::{Error, Result};
use crate::session::{Framebuffer, Rgba};

const BLACK: Rgba = [0.0, 0.0, 0.0, 1.0];
const SCENE_AMBIENT: Rgba = [0.2, 0.2, 0.2, 1.0];
const LARGEST_POINT: f32 = 255.0;

/// The words of a piece of state. There may be more than the shader reads.
pub(super) fn value(
    wanted: reflection::State,
    state: &State,
    framebuffer: &Framebuffer,
) -> Result<SmallVec<[f32; 16]>> {
    use reflection::State::*;
    let vector = |value: [f32; 4]| SmallVec::from_slice(&value);
    Ok(match wanted {
        Matrix(stack, form) => SmallVec::from_slice(matrix(stack, form, state).0.as_flattened()),
        NormalMatrix => SmallVec::from_slice(self::Matrix::IDENTITY.0.as_flattened()),
        NormalScale => smallvec![1.0],
        DepthRange => {
            let (near, far) = (state.viewports[0].min_depth, state.viewports[0].max_depth);
            smallvec![near, far, far - near]
        }
        ClipPlane(index) => vector(state.clip_planes[usize::from(index)]),
        Point => smallvec![1.0, 0.0, LARGEST_POINT, 1.0, 1.0, 0.0, 0.0],
        Fog => smallvec![0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 1.0],
        Light(index, field) => vector(light(state, index, field)),
        LightModelAmbient => vector(SCENE_AMBIENT),
        Material(_, field) => vector(material(field)),
        SceneColor(_) => vector(product(SCENE_AMBIENT, material(MaterialField::Ambient))),
        LightProduct(index, _, field) => {
            let of_light = match field {
                MaterialField::Diffuse => LightField::Diffuse,
                MaterialField::Specular => LightField::Specular,
                _ => LightField::Ambient,
            };
            vector(product(light(state, index, of_light), material(field)))
        }
        TextureEnvColor(_) => vector([0.0; 4]),
        EyePlane(_, axis @ 0..2) | ObjectPlane(_, axis @ 0..2) => {
            vector(self::Matrix::IDENTITY.0[usize::from(axis)])
        }
        EyePlane(..) | ObjectPlane(..) => vector([0.0; 4]),
        NumSamples => smallvec![f32::from_bits(framebuffer.samples)],
        LocalGroupSize => SmallVec::from_slice(&state.group_size.map(f32::from_bits)),
        FramebufferHeight => smallvec![framebuffer.size()[1] as f32],
        _ => return Err(Error::Unsupported("one of the built-in uniforms")),
    })
}

fn matrix(stack: MatrixStack, form: MatrixForm, state: &State) -> Matrix {
    let matrix = match stack {
        MatrixStack::Projection | MatrixStack::ModelViewProjection => state.projection,
        MatrixStack::ModelView | MatrixStack::Texture(_) => Matrix::IDENTITY,
    };
    match form {
        MatrixForm::Plain => matrix,
        MatrixForm::Inverse => matrix.inverse(),
        MatrixForm::Transpose => matrix.transposed(),
        MatrixForm::InverseTranspose => matrix.inverse().transposed(),
    }
}

fn light(state: &State, index: u8, field: LightField) -> [f32; 4] {
    use LightField::*;
    if let Some(&value) = state.lights.get(&(index, field)) {
        return value;
    }
    match field {
        Diffuse | Specular if index == 0 => [1.0; 4],
        Ambient | Diffuse | Specular => BLACK,
        Position => [0.0, 0.0, 1.0, 0.0],
        // Halfway between the light and a viewer who is far away along z.
        HalfVector => {
            let [x, y, z, _] = unit(light(state, index, Position));
            unit([x, y, z + 1.0, 1.0])
        }
        SpotDirection => [0.0, 0.0, -1.0, 0.0],
        SpotCutoff => [180.0; 4],
        SpotCosCutoff => {
            let degrees = f64::from(light(state, index, SpotCutoff)[0]);
            // The system's cosine may differ from one machine to the next.
            [libm::cos(degrees.to_radians()) as f32; 4]
        }
        ConstantAttenuation => [1.0; 4],
        SpotExponent | LinearAttenuation | QuadraticAttenuation => [0.0; 4],
    }
}

/// The direction of x, y and z, with a w of 1.
fn unit([x, y, z, _]: [f32; 4]) -> [f32; 4] {
    let length = (x * x + y * y + z * z).sqrt().max(f32::MIN_POSITIVE);
    [x / length, y / length, z / length, 1.0]
}

fn material(field: MaterialField) -> [f32; 4] {
    match field {
        MaterialField::Ambient => [0.2, 0.2, 0.2, 1.0],
        MaterialField::Diffuse => [0.8, 0.8, 0.8, 1.0],
        MaterialField::Emission | MaterialField::Specular => BLACK,
        MaterialField::Shininess => [0.0; 4],
    }
}

fn product(a: Rgba, b: Rgba) -> Rgba {
    std::array::from_fn(|channel| a[channel] * b[channel])
}
