//! Classical weights as TOML, for people to read and edit.

use std::fmt::Write;

use cozy_chess::Square;
use toml::{Table, Value};

use super::{Term, Weights};
use crate::NetError;

const PIECES: [&str; 6] = ["pawn", "knight", "bishop", "rook", "queen", "king"];
const ACTIVE_PIECES: &[&str] = &["knight", "bishop", "rook", "queen"];
const PHASES: [&str; 2] = ["middlegame", "endgame"];
const SQUARES: &str = "squares";

const INTRODUCTION: &str = "\
# Weights for Pawl's classical evaluation, in centipawns. Play them with `--net THIS_FILE`.
#
# Each is [middlegame, endgame], and the two are blended by the material on the board. One number
# stands for both, and a weight that is left out is 0.
";

/// A term, the section that it is in, a name for each of its features, and what they count.
const TERMS: [(Term, &str, &[&str], &str); 14] = [
    (Term::Material, "material", &["pawn", "knight", "bishop", "rook", "queen"], "Each man."),
    (
        Term::Mobility,
        "mobility",
        ACTIVE_PIECES,
        "Each square that it reaches, and no enemy pawn guards.",
    ),
    (
        Term::KingAttack,
        "king_attack",
        ACTIVE_PIECES,
        "Each square next to the enemy king that it attacks.",
    ),
    (
        Term::PassedPawn,
        "passed_pawn",
        &["rank_2", "rank_3", "rank_4", "rank_5", "rank_6", "rank_7"],
        "A pawn that no enemy pawn can stop.",
    ),
    (
        Term::PasserKingDistance,
        "passed_pawn",
        &["own_king", "enemy_king"],
        "Each step from such a pawn in the enemy's half to a king.",
    ),
    (Term::DoubledPawn, "pawns", &["doubled"], "A pawn behind another."),
    (Term::IsolatedPawn, "pawns", &["isolated"], "A pawn with none on the files beside it."),
    (Term::DefendedPawn, "pawns", &["defended"], "A pawn that a pawn defends."),
    (Term::PawnPhalanx, "pawns", &["phalanx"], "Two pawns side by side."),
    (Term::PawnShield, "pawns", &["shield"], "A pawn just ahead of its king."),
    (Term::BishopPair, "pieces", &["bishop_pair"], "Two bishops."),
    (
        Term::RookFile,
        "pieces",
        &["rook_on_open_file", "rook_on_half_open_file"],
        "A file without pawns, or with only the enemy's.",
    ),
    (
        Term::Threat,
        "initiative",
        &["threat_by_pawn", "threat_by_minor"],
        "A piece that a pawn attacks; a rook or queen that a knight or bishop does.",
    ),
    (Term::Tempo, "initiative", &["tempo"], "Having the move."),
];

impl Weights {
    /// The weights as commented TOML.
    pub fn to_toml(&self) -> String {
        let mut text = INTRODUCTION.to_owned();
        self.write_terms(&mut text)
            .and_then(|()| self.write_boards(&mut text))
            .expect("a string takes any text");
        text
    }

    fn write_terms(&self, text: &mut String) -> std::fmt::Result {
        for section in TERMS.chunk_by(|a, b| a.1 == b.1) {
            writeln!(text, "\n[{}]", section[0].1)?;
            for (term, _, names, about) in section {
                writeln!(text, "# {about}")?;
                for (name, [middlegame, endgame]) in names.iter().zip(&self.0[term.features()]) {
                    writeln!(text, "{name} = [{middlegame}, {endgame}]")?;
                }
            }
        }
        Ok(())
    }

    fn write_boards(&self, text: &mut String) -> std::fmt::Result {
        writeln!(
            text,
            "\n# What a man gains on each square, as White sees the board. Black's are mirrored."
        )?;
        for (piece, board) in
            PIECES.iter().zip(self.0[Term::PieceSquare.features()].chunks(Square::NUM))
        {
            writeln!(text, "\n[{SQUARES}.{piece}]")?;
            for (phase, name) in PHASES.iter().enumerate() {
                writeln!(text, "{name} = [\n#      a     b     c     d     e     f     g     h")?;
                for (rank, row) in board.chunks(8).enumerate().rev() {
                    let cells: Vec<_> =
                        row.iter().map(|weight| format!("{:5}", weight[phase])).collect();
                    writeln!(text, "  [{}], # {}", cells.join(","), rank + 1)?;
                }
                writeln!(text, "]")?;
            }
        }
        Ok(())
    }

    /// Reads what [`Weights::to_toml`] writes, or any part of it.
    pub fn from_toml(text: &str) -> Result<Self, NetError> {
        let sections: Table = text.parse().map_err(|error: toml::de::Error| {
            wrong(format!("{:.600}", error.to_string().trim_end()))
        })?;
        if sections.is_empty() {
            return Err(wrong("it has no weights".into()));
        }
        let mut weights = Self::zero();
        for (section, entries) in &sections {
            let section = section.to_lowercase();
            let is_known = section == SQUARES || TERMS.iter().any(|term| term.1 == section);
            let Some(entries) = entries.as_table().filter(|_| is_known) else {
                let names =
                    TERMS.chunk_by(|a, b| a.1 == b.1).map(|terms| terms[0].1).chain([SQUARES]);
                return Err(unknown(&section, "the sections", names));
            };
            for (name, value) in entries {
                match section.as_str() {
                    SQUARES => weights.read_boards(&name.to_lowercase(), value)?,
                    _ => weights.read_weight(&section, &name.to_lowercase(), value)?,
                }
            }
        }
        Ok(weights)
    }

    fn read_weight(&mut self, section: &str, name: &str, value: &Value) -> Result<(), NetError> {
        let terms = TERMS.iter().filter(|term| term.1 == section);
        let features =
            terms.flat_map(|(term, _, names, _)| names.iter().copied().zip(term.features()));
        let place = format!("{section}.{name}");
        let Some((_, feature)) = features.clone().find(|&(known, _)| known == name) else {
            return Err(unknown(&place, "that section's weights", features.map(|(name, _)| name)));
        };
        self.0[feature] = match value.as_array().map(Vec::as_slice) {
            None => [number(&place, value)?; 2],
            Some([middlegame, endgame]) => [number(&place, middlegame)?, number(&place, endgame)?],
            Some(_) => {
                return Err(wrong(format!("{place} is one number, or [middlegame, endgame]")));
            }
        };
        Ok(())
    }

    fn read_boards(&mut self, piece: &str, value: &Value) -> Result<(), NetError> {
        let index = PIECES.iter().position(|&known| known == piece);
        let Some((index, boards)) = index.zip(value.as_table()) else {
            return Err(unknown(
                &format!("{SQUARES}.{piece}"),
                "the sections of boards",
                PIECES.into_iter(),
            ));
        };
        let squares =
            &mut self.0[Term::PieceSquare.features()][Square::NUM * index..][..Square::NUM];
        for (name, board) in boards {
            let place = format!("{SQUARES}.{piece}.{name}");
            let phase = PHASES.iter().position(|known| known.eq_ignore_ascii_case(name));
            let phase =
                phase.ok_or_else(|| unknown(&place, "a man's boards", PHASES.into_iter()))?;
            let eight = |value| Value::as_array(value).filter(|items| items.len() == 8);
            let rows = eight(board).ok_or_else(|| wrong(format!("{place} must have 8 rows")))?;
            for (rank, row) in rows.iter().rev().enumerate() {
                let cells = eight(row).ok_or_else(|| {
                    wrong(format!("rank {} of {place} must have 8 numbers", rank + 1))
                })?;
                for (file, cell) in cells.iter().enumerate() {
                    squares[8 * rank + file][phase] = number(&place, cell)?;
                }
            }
        }
        Ok(())
    }
}

fn number(place: &str, value: &Value) -> Result<i16, NetError> {
    let number = value.as_float().or(value.as_integer().map(|whole| whole as f64));
    let (least, most) = (i16::MIN, i16::MAX);
    let fitting =
        number.map(f64::round).filter(|number| (least.into()..=most.into()).contains(number));
    let why =
        || format!("{place} takes numbers from {least} to {most}, not {:.40}", value.to_string());
    fitting.map(|number| number as i16).ok_or_else(|| wrong(why()))
}

fn unknown<'n>(name: &str, what: &str, known: impl Iterator<Item = &'n str>) -> NetError {
    wrong(format!("{name:.60?} is not one of {what}: {}", known.collect::<Vec<_>>().join(", ")))
}

fn wrong(reason: String) -> NetError {
    NetError::Weights(reason)
}
