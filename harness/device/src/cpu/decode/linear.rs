//! Products, determinants and the geometric functions, written out in scalar operations.

use snout_spirv::Instruction;

use super::emit::{Emitter, Scalar};
use super::value::{Scalars, Words, words_of};
use super::{Decoder, invalid};
use crate::Result;
use crate::cpu::alu::Op;

/// Scalars column by column. A vector is one column.
pub(super) struct Matrix {
    scalars: Scalars,
    rows: usize,
}

impl Matrix {
    fn columns(&self) -> usize {
        self.scalars.len() / self.rows
    }

    fn row(&self, row: usize) -> Scalars {
        self.scalars[row..]
            .iter()
            .step_by(self.rows)
            .copied()
            .collect()
    }

    fn transposed(&self) -> Self {
        Self {
            scalars: (0..self.rows).flat_map(|row| self.row(row)).collect(),
            rows: self.columns(),
        }
    }

    /// The matrix without one column and one row.
    fn minor(&self, column: usize, row: usize) -> Self {
        let kept = |&at: &usize| at / self.rows != column && at % self.rows != row;
        let scalars = (0..self.scalars.len())
            .filter(kept)
            .map(|at| self.scalars[at]);
        Self {
            scalars: scalars.collect(),
            rows: self.rows - 1,
        }
    }
}

impl Decoder<'_> {
    fn matrix(&self, id: u32) -> Result<Matrix> {
        Ok(Matrix {
            scalars: self.scalars(id)?,
            rows: self.rows(self.value(id)?.ty),
        })
    }

    pub(super) fn square_matrix(&self, inst: Instruction<'_>) -> Result<Matrix> {
        let matrix = self.matrix(inst.first::<1>()?[0])?;
        if matrix.rows < 2 || matrix.rows != matrix.columns() {
            return Err(invalid("the matrix is not square"));
        }
        Ok(matrix)
    }

    pub(super) fn transpose(&self, inst: Instruction<'_>) -> Result<Words> {
        Ok(words_of(
            &self.matrix(inst.first::<1>()?[0])?.transposed().scalars,
        ))
    }

    /// Any product of vectors and matrices: with the right vectors on their sides, all are one.
    pub(super) fn product(&mut self, inst: Instruction<'_>) -> Result<Words> {
        let [left, right] = inst.first()?;
        let mut left = self.matrix(left)?;
        let mut right = self.matrix(right)?;
        match inst.op {
            spirv::Op::Dot | spirv::Op::VectorTimesMatrix => left = left.transposed(),
            spirv::Op::OuterProduct => right = right.transposed(),
            _ => {}
        }
        if left.columns() != right.rows {
            return Err(invalid("the factors of a product do not fit"));
        }
        let mut result = Scalars::new();
        for column in right.scalars.chunks(right.rows) {
            result.extend((0..left.rows).map(|row| self.out.dot(&left.row(row), column)));
        }
        Ok(words_of(&result))
    }
}

/// Vectors have at least one component.
impl Emitter {
    fn zip(&mut self, op: Op, a: &[Scalar], b: &[Scalar]) -> Scalars {
        a.iter()
            .zip(b)
            .map(|(&a, &b)| self.op(op, &[a, b]))
            .collect()
    }

    fn scale(&mut self, op: Op, vector: &[Scalar], by: Scalar) -> Scalars {
        vector
            .iter()
            .map(|&component| self.op(op, &[component, by]))
            .collect()
    }

    fn dot(&mut self, a: &[Scalar], b: &[Scalar]) -> Scalar {
        let products = self.zip(Op::FMul, a, b);
        products[1..]
            .iter()
            .fold(products[0], |sum, &next| self.op(Op::FAdd, &[sum, next]))
    }

    pub(super) fn length(&mut self, vector: &[Scalar]) -> Scalar {
        if vector.len() == 1 {
            return self.op(Op::FAbs, vector);
        }
        let squared = self.dot(vector, vector);
        self.op(Op::Sqrt, &[squared])
    }

    pub(super) fn distance(&mut self, a: &[Scalar], b: &[Scalar]) -> Scalar {
        let difference = self.zip(Op::FSub, a, b);
        self.length(&difference)
    }

    pub(super) fn normalize(&mut self, vector: &[Scalar]) -> Scalars {
        let length = self.length(vector);
        self.scale(Op::FDiv, vector, length)
    }

    pub(super) fn cross(
        &mut self,
        [ax, ay, az]: [Scalar; 3],
        [bx, by, bz]: [Scalar; 3],
    ) -> Scalars {
        let first = self.zip(Op::FMul, &[ay, az, ax], &[bz, bx, by]);
        let second = self.zip(Op::FMul, &[by, bz, bx], &[az, ax, ay]);
        self.zip(Op::FSub, &first, &second)
    }

    pub(super) fn face_forward(
        &mut self,
        normal: &[Scalar],
        incident: &[Scalar],
        reference: &[Scalar],
    ) -> Scalars {
        let cosine = self.dot(reference, incident);
        let zero = self.float(0.0, cosine);
        let faces = self.op(Op::FLt, &[cosine, zero]);
        let turn = |&component: &Scalar| {
            let negated = self.op(Op::FNeg, &[component]);
            self.select(faces, component, negated)
        };
        normal.iter().map(turn).collect()
    }

    pub(super) fn reflect(&mut self, incident: &[Scalar], normal: &[Scalar]) -> Scalars {
        let cosine = self.dot(normal, incident);
        let twice = self.op(Op::FAdd, &[cosine, cosine]);
        let along_normal = self.scale(Op::FMul, normal, twice);
        self.zip(Op::FSub, incident, &along_normal)
    }

    pub(super) fn refract(
        &mut self,
        incident: &[Scalar],
        normal: &[Scalar],
        mut eta: Scalar,
    ) -> Scalars {
        if eta.bits != incident[0].bits {
            self.count(1);
            eta = self.float_as(eta, incident[0].bits);
        }
        let zero = self.float(0.0, eta);
        let one = self.float(1.0, eta);
        let cosine = self.dot(normal, incident);
        let squares = self.zip(Op::FMul, &[cosine, eta], &[cosine, eta]);
        let sine_squared = self.op(Op::FSub, &[one, squares[0]]);
        let bent = self.op(Op::FMul, &[squares[1], sine_squared]);
        let k = self.op(Op::FSub, &[one, bent]);
        let is_reflected = self.op(Op::FLt, &[k, zero]);

        let root = self.op(Op::Sqrt, &[k]);
        let scaled = self.op(Op::FMul, &[eta, cosine]);
        let amount = self.op(Op::FAdd, &[scaled, root]);
        let along_incident = self.scale(Op::FMul, incident, eta);
        let along_normal = self.scale(Op::FMul, normal, amount);
        let refracted = self.zip(Op::FSub, &along_incident, &along_normal);
        refracted
            .iter()
            .map(|&component| self.select(is_reflected, zero, component))
            .collect()
    }

    /// Expands along the first column.
    pub(super) fn determinant(&mut self, matrix: &Matrix) -> Scalar {
        if matrix.rows == 1 {
            return matrix.scalars[0];
        }
        let cofactors: Scalars = (0..matrix.rows)
            .map(|row| self.cofactor(matrix, 0, row))
            .collect();
        self.dot(&matrix.scalars, &cofactors)
    }

    fn cofactor(&mut self, matrix: &Matrix, column: usize, row: usize) -> Scalar {
        let minor = self.determinant(&matrix.minor(column, row));
        if (column + row) % 2 == 1 {
            self.op(Op::FNeg, &[minor])
        } else {
            minor
        }
    }

    pub(super) fn inverse(&mut self, matrix: &Matrix) -> Scalars {
        let size = matrix.rows;
        let scalars = (0..size * size).map(|at| self.cofactor(matrix, at / size, at % size));
        let cofactors = Matrix {
            scalars: scalars.collect(),
            rows: size,
        };
        let determinant = self.dot(&matrix.scalars[..size], &cofactors.scalars);
        self.scale(Op::FDiv, &cofactors.transposed().scalars, determinant)
    }
}
