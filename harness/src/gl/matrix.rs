//! GL's projection matrices.

/// A 4×4 matrix, column by column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Matrix(pub(super) [[f32; 4]; 4]);

impl Matrix {
    pub(super) const IDENTITY: Matrix = Matrix([
        [1.0, 0.0, 0.0, 0.0],
        [0.0, 1.0, 0.0, 0.0],
        [0.0, 0.0, 1.0, 0.0],
        [0.0, 0.0, 0.0, 1.0],
    ]);

    /// `glOrtho`, with depths from -1 to 1.
    pub(super) fn ortho([left, right, bottom, top]: [f32; 4]) -> Matrix {
        let width = right - left;
        let height = top - bottom;
        Matrix([
            [2.0 / width, 0.0, 0.0, 0.0],
            [0.0, 2.0 / height, 0.0, 0.0],
            [0.0, 0.0, -1.0, 0.0],
            [-(right + left) / width, -(top + bottom) / height, 0.0, 1.0],
        ])
    }

    /// `glFrustum`, or `None` where that is an error.
    pub(super) fn frustum([left, right, bottom, top, near, far]: [f32; 6]) -> Option<Matrix> {
        let width = right - left;
        let height = top - bottom;
        let depth = far - near;
        let is_valid = near > 0.0 && far > 0.0 && ![width, height, depth].contains(&0.0);
        is_valid.then_some(Matrix([
            [2.0 * near / width, 0.0, 0.0, 0.0],
            [0.0, 2.0 * near / height, 0.0, 0.0],
            [
                (right + left) / width,
                (top + bottom) / height,
                -(far + near) / depth,
                -1.0,
            ],
            [0.0, 0.0, -2.0 * far * near / depth, 0.0],
        ]))
    }

    pub(super) fn transposed(self) -> Matrix {
        Matrix([0, 1, 2, 3].map(|row| self.0.map(|column| column[row])))
    }

    /// By Gauss-Jordan elimination on the columns. A singular matrix gives infinities or NaNs.
    pub(super) fn inverse(self) -> Matrix {
        let widen = |matrix: Matrix| matrix.0.map(|column| column.map(f64::from));
        let mut left = widen(self);
        let mut right = widen(Matrix::IDENTITY);
        for step in 0..4 {
            let larger =
                |&a: &usize, &b: &usize| left[a][step].abs().total_cmp(&left[b][step].abs());
            let pivot = (step..4).max_by(larger).unwrap_or(step);
            let scale = left[pivot][step];
            left.swap(step, pivot);
            right.swap(step, pivot);
            let factors = left.map(|column| column[step]);
            for matrix in [&mut left, &mut right] {
                let scaled = matrix[step].map(|value| value / scale);
                for (column, factor) in matrix.iter_mut().zip(factors) {
                    *column = [0, 1, 2, 3].map(|row| column[row] - factor * scaled[row]);
                }
                matrix[step] = scaled;
            }
        }
        Matrix(right.map(|column| column.map(|value| value as f32)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn apply(matrix: Matrix, point: [f32; 4]) -> [f32; 4] {
        matrix
            .transposed()
            .0
            .map(|row| row.iter().zip(point).map(|(m, p)| m * p).sum())
    }

    #[test]
    fn ortho_maps_its_box_to_the_cube() {
        let matrix = Matrix::ortho([2.0, 6.0, 0.0, 8.0]);
        assert_eq!(apply(matrix, [6.0, 0.0, 1.0, 1.0]), [1.0, -1.0, -1.0, 1.0]);
    }

    #[test]
    fn a_frustum_s_inverse_undoes_it() {
        let matrix = Matrix::frustum([-1.0, 3.0, -2.0, 2.0, 1.0, 2.0]).unwrap();
        let (far_corner, clip) = ([6.0, 4.0, -2.0, 1.0], [2.0; 4]);
        assert_eq!(apply(matrix, far_corner), clip);
        assert_eq!(apply(matrix.inverse(), clip), far_corner);
        assert_eq!(Matrix::frustum([-1.0, 1.0, -1.0, 1.0, 0.0, 2.0]), None);
    }
}
