//! A solution, for programs and for people.

use std::fmt;

use pawl_games::{chess, shogi};
use pawl_mate::{ChessProblem, Problem, ShogiProblem, Solution, Verdict};
use pawl_numbers::thousands;
use serde::Serialize;

pub(super) trait Notated: Problem {
    /// As UCI or USI writes it.
    fn write(&self, mv: Self::Move) -> String;
    fn readable(&self, line: &[Self::Move]) -> String;
    /// As the game's problemists count it.
    fn length(plies: u16) -> String;
}

impl Notated for ChessProblem {
    fn write(&self, mv: Self::Move) -> String {
        chess::write_move(self.board(), mv, chess::is_chess960(self.board()))
    }

    fn readable(&self, line: &[Self::Move]) -> String {
        chess::numbered(self.board(), line.iter().copied())
    }

    fn length(plies: u16) -> String {
        plies.div_ceil(2).to_string()
    }
}

impl Notated for ShogiProblem {
    fn write(&self, mv: Self::Move) -> String {
        shogi::write_move(mv)
    }

    fn readable(&self, line: &[Self::Move]) -> String {
        let moves = self.along(line).map(|(problem, mv)| problem.shogi().describe(mv));
        moves.collect::<Vec<_>>().join(" ")
    }

    fn length(plies: u16) -> String {
        format!("{plies} {}", if plies == 1 { "ply" } else { "plies" })
    }
}

#[derive(Serialize)]
pub(super) struct Answer {
    position: String,
    #[serde(flatten)]
    best: MoveResult,
    others: Vec<MoveResult>,
    other_solutions: Vec<OtherSolution>,
    nodes: u64,
    seconds: f64,
}

#[derive(Serialize)]
struct OtherSolution {
    /// The ply of the mating line that its first move replaces, counted from 1.
    ply: usize,
    #[serde(flatten)]
    result: MoveResult,
}

#[derive(Serialize)]
struct MoveResult {
    result: &'static str,
    /// Without a mate it is empty, or for one of `others` just that move.
    line: Vec<String>,
    readable: String,
    plies: Option<u16>,
    shortest: bool,
    #[serde(skip)]
    headline: String,
}

impl Answer {
    pub(super) fn new<P: Notated>(
        position: &str,
        problem: &P,
        solution: &Solution<P::Move>,
        most_plies: Option<u16>,
    ) -> Self {
        let move_result = |problem: &P, verdict: &Verdict<P::Move>, first: &[P::Move]| {
            let mate = if let Verdict::Mate(mate) = verdict { Some(mate) } else { None };
            let (result, headline) = match (verdict, most_plies) {
                (Verdict::Mate(mate), _) if mate.is_shortest => {
                    ("mate", format!("Mate in {}, proven shortest", P::length(mate.plies)))
                }
                (Verdict::Mate(mate), _) => (
                    "mate",
                    format!("Mate in at most {}, not proven shortest", P::length(mate.plies)),
                ),
                (Verdict::NoMate, Some(plies)) => {
                    ("no_mate", format!("No mate in {}", P::length(plies)))
                }
                (Verdict::NoMate, None) => ("no_mate", "No mate".into()),
                (Verdict::Unknown, _) => ("unknown", "Unknown: the search stopped first".into()),
            };
            let line = mate.map_or(first, |mate| &mate.line);
            MoveResult {
                result,
                line: problem.along(line).map(|(problem, mv)| problem.write(mv)).collect(),
                readable: problem.readable(line),
                plies: mate.map(|mate| mate.plies),
                shortest: mate.is_some_and(|mate| mate.is_shortest),
                headline,
            }
        };
        let other_solution = |other: &pawl_mate::OtherSolution<P::Move>| {
            let before = &line_of(&solution.verdict)[..other.ply];
            let problem = before.iter().fold(problem.clone(), |problem, &mv| problem.after(mv));
            let result = move_result(&problem, &other.verdict, &[other.mv]);
            OtherSolution { ply: other.ply + 1, result }
        };
        Self {
            position: position.into(),
            best: move_result(problem, &solution.verdict, &[]),
            others: solution
                .others
                .iter()
                .map(|(mv, verdict)| move_result(problem, verdict, &[*mv]))
                .collect(),
            other_solutions: solution.other_solutions.iter().map(other_solution).collect(),
            nodes: solution.nodes,
            seconds: solution.time.as_secs_f64(),
        }
    }

    pub(super) fn is_mate(&self) -> bool {
        self.best.plies.is_some()
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { best, nodes, seconds, .. } = self;
        writeln!(out, "{} ({} nodes, {seconds:.2} s)", best.headline, thousands(*nodes))?;
        writeln!(out, "  {}", best.readable)?;
        for other in &self.others {
            writeln!(out, "{}\n  {}", other.headline, other.readable)?;
        }
        for OtherSolution { ply, result } in &self.other_solutions {
            let is_same_move = |other: &MoveResult| other.line.first() == result.line.first();
            if *ply > 1 || !self.others.iter().any(is_same_move) {
                writeln!(out, "At ply {ply}: {}\n  {}", result.headline, result.readable)?;
            }
        }
        Ok(())
    }
}

/// The mating line, which is empty if there is no mate.
pub(super) fn line_of<M>(verdict: &Verdict<M>) -> &[M] {
    if let Verdict::Mate(mate) = verdict { &mate.line } else { &[] }
}
