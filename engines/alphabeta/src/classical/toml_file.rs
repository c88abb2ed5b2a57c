//! Classical weights as TOML, for people to read and edit.

use std::fmt::Write;

use cozy_chess::Square;
use pawl_nnue::NetError;
use toml::{Table, Value};

use super::{Term, Weights};

/// The key of the version, which a file written by hand may leave out to mean the first.
const FORMAT: &str = "format";
const VERSION: i64 = 1;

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

/// How a term is written.
struct Entry {
    term: Term,
    section: &'static str,
    /// A name for each of its features.
    names: &'static [&'static str],
    /// What they count.
    about: &'static str,
}

/// The entries of one section are adjacent.
static ENTRIES: [Entry; 14] = [
    Entry {
        term: Term::Material,
        section: "material",
        names: &["pawn", "knight", "bishop", "rook", "queen"],
        about: "Each piece on the board.",
    },
    Entry {
        term: Term::Mobility,
        section: "mobility",
        names: ACTIVE_PIECES,
        about: "Each square that it reaches, and no enemy pawn guards.",
    },
    Entry {
        term: Term::KingAttack,
        section: "king_attack",
        names: ACTIVE_PIECES,
        about: "Each square next to the enemy king that it attacks.",
    },
    Entry {
        term: Term::PassedPawn,
        section: "passed_pawn",
        names: &["rank_2", "rank_3", "rank_4", "rank_5", "rank_6", "rank_7"],
        about: "A pawn that no enemy pawn can stop.",
    },
    Entry {
        term: Term::PasserKingDistance,
        section: "passed_pawn",
        names: &["own_king", "enemy_king"],
        about: "Each step from such a pawn in the enemy's half to a king.",
    },
    Entry {
        term: Term::DoubledPawn,
        section: "pawns",
        names: &["doubled"],
        about: "A pawn behind another.",
    },
    Entry {
        term: Term::IsolatedPawn,
        section: "pawns",
        names: &["isolated"],
        about: "A pawn with none on the files beside it.",
    },
    Entry {
        term: Term::DefendedPawn,
        section: "pawns",
        names: &["defended"],
        about: "A pawn that a pawn defends.",
    },
    Entry {
        term: Term::PawnPhalanx,
        section: "pawns",
        names: &["phalanx"],
        about: "Two pawns side by side.",
    },
    Entry {
        term: Term::PawnShield,
        section: "pawns",
        names: &["shield"],
        about: "A pawn just ahead of its king.",
    },
    Entry {
        term: Term::BishopPair,
        section: "pieces",
        names: &["bishop_pair"],
        about: "Two bishops.",
    },
    Entry {
        term: Term::RookFile,
        section: "pieces",
        names: &["rook_on_open_file", "rook_on_half_open_file"],
        about: "A file without pawns, or with only the enemy's.",
    },
    Entry {
        term: Term::Threat,
        section: "initiative",
        names: &["threat_by_pawn", "threat_by_minor"],
        about: "A piece that a pawn attacks; a rook or queen that a knight or bishop does.",
    },
    Entry {
        term: Term::Tempo,
        section: "initiative",
        names: &["tempo"],
        about: "Having the move.",
    },
];

fn sections() -> impl Iterator<Item = &'static [Entry]> {
    ENTRIES.chunk_by(|a, b| a.section == b.section)
}

impl Weights {
    /// The weights as commented TOML.
    pub fn to_toml(&self) -> String {
        let mut text = format!("{INTRODUCTION}\n{FORMAT} = {VERSION}\n");
        self.write_terms(&mut text)
            .and_then(|()| self.write_boards(&mut text))
            .expect("a string takes any text");
        text
    }

    fn write_terms(&self, text: &mut String) -> std::fmt::Result {
        for section in sections() {
            writeln!(text, "\n[{}]", section[0].section)?;
            for Entry { term, names, about, .. } in section {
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
            "\n# What a piece gains on each square, as White sees the board. Black's are mirrored."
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
    pub(crate) fn from_toml(text: &str) -> Result<Self, NetError> {
        let mut file: Table = text.parse().map_err(|error: toml::de::Error| {
            wrong(format!("{:.600}", error.to_string().trim_end()))
        })?;
        if let Some(version) = file.remove(FORMAT) {
            check_version(&version)?;
        }
        if file.is_empty() {
            return Err(wrong("it has no weights".into()));
        }
        let known = || sections().map(|entries| entries[0].section).chain([SQUARES]);
        let mut weights = Self::zero();
        for (section, values) in &file {
            let section = section.to_lowercase();
            let is_known = known().any(|name| name == section);
            let Some(values) = values.as_table().filter(|_| is_known) else {
                return Err(unknown(&section, "the sections", known()));
            };
            for (name, value) in values {
                match section.as_str() {
                    SQUARES => weights.read_boards(&name.to_lowercase(), value)?,
                    _ => weights.read_weight(&section, &name.to_lowercase(), value)?,
                }
            }
        }
        Ok(weights)
    }

    fn read_weight(&mut self, section: &str, name: &str, value: &Value) -> Result<(), NetError> {
        let entries = ENTRIES.iter().filter(|entry| entry.section == section);
        let features =
            entries.flat_map(|entry| entry.names.iter().copied().zip(entry.term.features()));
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
                phase.ok_or_else(|| unknown(&place, "a piece's boards", PHASES.into_iter()))?;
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

fn check_version(version: &Value) -> Result<(), NetError> {
    match version.as_integer() {
        Some(1..=VERSION) => Ok(()),
        Some(newer) if newer > VERSION => {
            Err(wrong(format!("it comes from a newer Pawl (format {newer}); upgrade to use it")))
        }
        _ => Err(wrong(format!("its {FORMAT} is {:.40}, not {VERSION}", version.to_string()))),
    }
}

fn number(place: &str, value: &Value) -> Result<i16, NetError> {
    let number = value.as_float().or(value.as_integer().map(|whole| whole as f64));
    let min = i16::MIN;
    let max = i16::MAX;
    let fitting =
        number.map(f64::round).filter(|number| (min.into()..=max.into()).contains(number));
    let why =
        || format!("{place} takes numbers from {min} to {max}, not {:.40}", value.to_string());
    fitting.map(|number| number as i16).ok_or_else(|| wrong(why()))
}

fn unknown<'n>(name: &str, what: &str, known: impl Iterator<Item = &'n str>) -> NetError {
    wrong(format!("{name:.60?} is not one of {what}: {}", known.collect::<Vec<_>>().join(", ")))
}

fn wrong(reason: String) -> NetError {
    NetError::Weights(reason)
}
