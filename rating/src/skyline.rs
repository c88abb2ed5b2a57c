//! Cholesky factorisation of a symmetric matrix whose rows start near the diagonal. Champions meet
//! only their recent predecessors, so this keeps the rating fit quick for thousands of them.

/// The lower triangle, each row stored from its first non-zero column to the diagonal.
pub(crate) struct Skyline {
    rows: Vec<Vec<f64>>,
}

impl Skyline {
    pub(crate) fn zeros(size: usize) -> Self {
        Self { rows: vec![vec![0.0]; size] }
    }

    fn first_column(&self, row: usize) -> usize {
        row + 1 - self.rows[row].len()
    }

    fn get(&self, row: usize, column: usize) -> f64 {
        self.rows[row][column - self.first_column(row)]
    }

    /// Adds `value` to an element and, by symmetry, to its mirror image.
    pub(crate) fn add(&mut self, a: usize, b: usize, value: f64) {
        let row = a.max(b);
        let column = a.min(b);
        let missing = self.first_column(row).saturating_sub(column);
        self.rows[row].splice(0..0, std::iter::repeat_n(0.0, missing));
        let first = self.first_column(row);
        self.rows[row][column - first] += value;
    }

    /// Factorises a positive definite matrix into `L·Lᵀ`.
    pub(crate) fn factorise(mut self) -> Cholesky {
        for row in 0..self.rows.len() {
            let first = self.first_column(row);
            for column in first..=row {
                let shared = first.max(self.first_column(column))..column;
                let known: f64 = shared.map(|k| self.get(row, k) * self.get(column, k)).sum();
                let rest = self.get(row, column) - known;
                self.rows[row][column - first] =
                    if column == row { rest.sqrt() } else { rest / self.get(column, column) };
            }
        }
        Cholesky(self)
    }
}

/// The factor `L` of a matrix `A`.
pub(crate) struct Cholesky(Skyline);

impl Cholesky {
    /// Replaces `b` with the `x` for which `A·x = b`.
    pub(crate) fn solve(&self, b: &mut [f64]) {
        self.solve_lower(b);
        for row in (0..b.len()).rev() {
            b[row] /= self.0.get(row, row);
            for column in self.0.first_column(row)..row {
                b[column] -= self.0.get(row, column) * b[row];
            }
        }
    }

    /// Computes `vᵀ·A⁻¹·v`.
    pub(crate) fn inverse_quadratic_form(&self, mut v: Vec<f64>) -> f64 {
        self.solve_lower(&mut v);
        v.iter().map(|x| x * x).sum()
    }

    fn solve_lower(&self, b: &mut [f64]) {
        for row in 0..b.len() {
            let earlier = self.0.first_column(row)..row;
            let known: f64 = earlier.map(|column| self.0.get(row, column) * b[column]).sum();
            b[row] = (b[row] - known) / self.0.get(row, row);
        }
    }
}
