//! The blocks of a pipeline that set its fixed state.

use snout_device::{BlendFactor, BlendOp, Compare, DepthBias, StencilFace, StencilOp, Viewport};

use super::Parser;
use crate::formats::vulkan::script::State;
use crate::formats::vulkan::words::Parsed;

impl Parser<'_> {
    pub(super) fn compare_op(&mut self) -> Parsed<Compare> {
        self.words
            .take("a comparison such as `less_or_equal`", Compare::from_name)
    }

    fn named_float(&mut self, name: &str) -> Parsed<f32> {
        self.words.expect(name)?;
        self.words.float("a number")
    }

    pub(super) fn viewport(&mut self) -> Parsed<Viewport> {
        let (x, y) = (
            self.words.float("a position")?,
            self.words.float("a position")?,
        );
        let width = self.named_float("SIZE")?;
        let mut viewport = Viewport::new(x, y, width, self.words.float("a height")?);
        while !self.words.is_at_end_of_line() {
            match self.words.keyword(&["MIN_DEPTH", "MAX_DEPTH"])? {
                "MIN_DEPTH" => viewport.min_depth = self.words.float("a depth")?,
                _ => viewport.max_depth = self.words.float("a depth")?,
            }
        }
        Ok(viewport)
    }

    /// Bounds and a bias have no switch. They are on when they can make a difference.
    pub(super) fn depth(&mut self, state: &mut State) -> Parsed<()> {
        let line = self.words.line();
        while self.is_in_block("DEPTH", line)? {
            match self.words.keyword(&[
                "TEST",
                "WRITE",
                "COMPARE_OP",
                "CLAMP",
                "BOUNDS",
                "BIAS",
                "END",
            ])? {
                "TEST" => state.depth_test.is_on = self.switch()?,
                "WRITE" => state.depth_write = self.switch()?,
                "COMPARE_OP" => state.depth_test.value = self.compare_op()?,
                "CLAMP" => state.depth_clamp = self.switch()?,
                "BOUNDS" => {
                    state.depth_bounds.value = [self.named_float("min")?, self.named_float("max")?];
                    state.depth_bounds.is_on = state.depth_bounds.value != [0.0, 1.0];
                }
                _ => {
                    let bias = DepthBias {
                        constant: self.named_float("constant")?,
                        clamp: self.named_float("clamp")?,
                        slope: self.named_float("slope")?,
                    };
                    state.depth_bias.value = bias;
                    state.depth_bias.is_on = bias.constant != 0.0 || bias.slope != 0.0;
                }
            }
        }
        Ok(())
    }

    pub(super) fn stencil(&mut self, state: &mut State) -> Parsed<()> {
        let line = self.words.line();
        let faces = [
            ("front", [true, false]),
            ("back", [false, true]),
            ("front_and_back", [true; 2]),
        ];
        let chosen = self.words.one_of(&faces)?;
        while self.is_in_block("STENCIL", line)? {
            if self.words.eat("TEST") {
                state.stencil_test.is_on = self.switch()?;
                continue;
            }
            let start = self.words;
            let test = &mut state.stencil_test.value;
            for (face, _) in [&mut test.front, &mut test.back]
                .into_iter()
                .zip(chosen)
                .filter(|it| it.1)
            {
                self.words = start;
                self.stencil_setting(face)?;
            }
        }
        Ok(())
    }

    fn stencil_setting(&mut self, face: &mut StencilFace) -> Parsed<()> {
        const SETTINGS: [&str; 9] = [
            "TEST",
            "FAIL_OP",
            "PASS_OP",
            "DEPTH_FAIL_OP",
            "COMPARE_OP",
            "COMPARE_MASK",
            "WRITE_MASK",
            "REFERENCE",
            "END",
        ];
        const OPERATION: &str = "an operation such as `keep` or `increment_and_wrap`";
        const BYTE: &str = "an integer from 0 to 255";
        match self.words.keyword(&SETTINGS)? {
            "FAIL_OP" => face.fail = self.words.take(OPERATION, StencilOp::from_name)?,
            "PASS_OP" => face.pass = self.words.take(OPERATION, StencilOp::from_name)?,
            "DEPTH_FAIL_OP" => {
                face.depth_fail = self.words.take(OPERATION, StencilOp::from_name)?
            }
            "COMPARE_OP" => face.compare = self.compare_op()?,
            "COMPARE_MASK" => face.compare_mask = self.words.integer(BYTE)?,
            "WRITE_MASK" => face.write_mask = self.words.integer(BYTE)?,
            _ => face.reference = self.words.integer(BYTE)?,
        }
        Ok(())
    }

    pub(super) fn blend(&mut self, state: &mut State) -> Parsed<()> {
        const SETTINGS: [&str; 7] = [
            "SRC_COLOR_FACTOR",
            "DST_COLOR_FACTOR",
            "COLOR_OP",
            "SRC_ALPHA_FACTOR",
            "DST_ALPHA_FACTOR",
            "ALPHA_OP",
            "END",
        ];
        const FACTOR: &str = "a factor such as `one_minus_src_alpha`";
        let line = self.words.line();
        state.blend.is_on = true;
        let blend = &mut state.blend.value;
        while self.is_in_block("BLEND", line)? {
            let setting = self.words.keyword(&SETTINGS)?;
            let equation = if setting.contains("COLOR") {
                &mut blend.color
            } else {
                &mut blend.alpha
            };
            match &setting[..3] {
                "SRC" => equation.src = self.words.take(FACTOR, BlendFactor::from_name)?,
                "DST" => equation.dst = self.words.take(FACTOR, BlendFactor::from_name)?,
                _ => equation.op = self.words.take("an operation such as `add`", blend_op)?,
            }
        }
        Ok(())
    }
}

/// Amber's manual spells three of them in its own way.
fn blend_op(name: &str) -> Option<BlendOp> {
    match name {
        "substract" => Some(BlendOp::Subtract),
        "reverse_substract" => Some(BlendOp::ReverseSubtract),
        "invert_org" => Some(BlendOp::InvertOvg),
        _ => BlendOp::from_name(name),
    }
}
