//! The files in which shogi programs keep problems: KIF, KI2 and CSA.
//!
//! A problem is the diagram at the start of a record. The moves after it are its solution, and are
//! not read. KIF and KI2 differ only in their moves.

mod csa;
mod diagram;
mod kif;
#[cfg(test)]
mod tests;
mod write_kif;

pub use self::write_kif::{Variation, write_kif};
use super::{SfenError, Shogi};
use crate::text::{CodePage, decode_in};

/// A problem or the reason why it cannot be read, with the number of the line on which it begins.
pub type NumberedProblem = (usize, Result<Shogi, SfenError>);

/// The problems in a file, if its `extension` is that of KIF, KI2, a bare diagram (BOD) or CSA.
pub fn read_problems(extension: &str, bytes: &[u8]) -> Option<Vec<NumberedProblem>> {
    let read = match extension {
        "kif" | "kifu" | "ki2" | "ki2u" | "bod" => kif::read,
        "csa" => csa::read,
        _ => return None,
    };
    let diagrams = read(&decode_in(CodePage::ShiftJis, bytes));
    Some(diagrams.into_iter().map(|diagram| (diagram.line, diagram.finish())).collect())
}
