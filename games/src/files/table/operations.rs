//! EPD's operations, such as `bm e4; ce 35; c9 "1-0";`.

use super::labels::{Fault, Labels};
use super::row::{is_numeric, is_unsigned, offset, trim};
use crate::files::notes::Notes;
use crate::files::options::{Perspective, ReadOptions};
use crate::files::pgn::read_result;

/// The usual opcodes beside the comments `c0` to `c9`. They are known without a semicolon around them.
const OPCODES: [&str; 13] =
    ["acd", "acn", "acs", "am", "bm", "ce", "dm", "eco", "fmvn", "hmvc", "id", "pv", "sm"];

/// Cuts what follows a position where its operations start, if it has any.
pub(super) fn split_off(text: &str) -> (&str, &str) {
    let is_break = |c: char| c.is_whitespace() || ",;|\"".contains(c);
    let mut words = text.split(is_break).filter(|word| !word.is_empty());
    let Some(first) = words.find(|word| !is_unsigned(word) && !word.starts_with('[')) else {
        return (text, "");
    };
    let (before, rest) = text.split_at(offset(first, text));
    let has_operand = rest[first.len()..].starts_with(' ');
    let ends_as_epd = rest.trim_end().ends_with(';') && first.starts_with(char::is_alphabetic);
    if has_operand
        && (is_usual(first)
            || ends_as_epd
            || before.trim_end().ends_with(';') && !is_numeric(first))
    {
        (before.trim_end_matches(is_break), rest)
    } else {
        (text, "")
    }
}

/// Adds the labels and the counters among the operations in `text`, and notes which are not used.
pub(super) fn collect<'l>(
    text: &'l str,
    options: &ReadOptions,
    notes: &Notes,
    labels: &mut Labels<'l>,
) -> Result<(), Fault> {
    for (opcode, operand) in operations(text) {
        let note = match opcode.trim_end_matches(':') {
            "hmvc" => {
                labels.halfmove_clock = Some(operand);
                continue;
            }
            "fmvn" => {
                labels.move_number = Some(operand);
                continue;
            }
            _ if options.positions_only => continue,
            "ce" => {
                labels.score = Some(operand);
                labels.scores_for = Perspective::SideToMove;
                let view = options.scores_for.unwrap_or(Perspective::SideToMove);
                format!("The operation ce is the score {}.", view.phrase())
            }
            name if name == "c9" || is_comment(name) && read_result(operand).is_some() => {
                labels.result = Some(operand);
                format!("The operation {name} is the result.")
            }
            bracket if bracket.starts_with('[') && operand.is_empty() => {
                labels.result = Some(bracket);
                "What is in brackets is the result.".into()
            }
            name if name.starts_with(char::is_alphabetic) => {
                let name = name.split(['=', ':']).next().unwrap_or(name);
                format!("The operation {name:.20?} is not used.")
            }
            other => return Err(Fault::of_row(format!("{other:.20?} is not an operation of EPD"))),
        };
        notes.about_file(&note);
    }
    Ok(())
}

fn is_comment(opcode: &str) -> bool {
    matches!(opcode.as_bytes(), [b'c', b'0'..=b'9'])
}

fn is_usual(opcode: &str) -> bool {
    is_comment(opcode) || OPCODES.contains(&opcode)
}

/// Each opcode with its operands. An operation ends at a semicolon, or where one that is read starts.
fn operations(text: &str) -> Vec<(&str, &str)> {
    let mut is_quoted = false;
    let words = text.split_inclusive(|c: char| {
        is_quoted ^= c == '"';
        !is_quoted && (c == ';' || c.is_whitespace())
    });
    let mut operations: Vec<(&str, &str)> = Vec::new();
    let mut has_ended = true;
    for part in words {
        let word = part.trim().trim_end_matches(';');
        let starts_anew = ["ce", "c9", "hmvc", "fmvn"].contains(&word) || word.starts_with('[');
        match operations.last_mut() {
            _ if trim(word).is_empty() => {}
            Some((_, operand)) if !has_ended && (operand.is_empty() || !starts_anew) => {
                let start = offset(if operand.is_empty() { word } else { operand }, text);
                *operand = &text[start..offset(word, text) + word.len()];
            }
            _ => {
                operations.push((word, ""));
                has_ended = false;
            }
        }
        has_ended |= part.ends_with(';');
    }
    operations.into_iter().map(|(opcode, operand)| (opcode, trim(operand))).collect()
}
