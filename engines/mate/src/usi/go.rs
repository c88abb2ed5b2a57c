//! One `go`, and its answer.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use pawl_games::shogi::{Color, Move, Shogi, write_move};

use super::output::Output;
use super::settings::Settings;
use crate::{Mate, Problem, Progress, ShogiProblem, Solution, Verdict, solve};

/// The score of a move that is proved not to mate.
const NO_MATE: i32 = -30_000;

pub(super) struct Go {
    problem: Option<ShogiProblem>,
    settings: Settings,
    /// `go mate`, which is answered by `checkmate` and not by `bestmove`.
    is_for_mate: bool,
    is_infinite: bool,
}

impl Go {
    /// `text` is what follows `go`.
    pub(super) fn new(text: &str, position: Option<Shogi>, settings: &Settings) -> Self {
        let words: Vec<_> = text.split_whitespace().collect();
        let number =
            |name: &str| words.windows(2).find(|pair| pair[0] == name)?[1].parse::<u64>().ok();
        let is_black = position.as_ref().is_none_or(|shogi| shogi.side_to_move() == Color::Black);
        let [left, increment] =
            if is_black { ["btime", "binc"] } else { ["wtime", "winc"] }.map(number);
        let shares = [
            left.map(|left| left / 20),
            increment.map(|more| more / 2),
            number("byoyomi").map(|each| each / 5 * 4),
        ];
        let on_the_clock = shares.into_iter().flatten().reduce(u64::saturating_add);

        let mut settings = settings.clone();
        settings.options.time =
            number("mate").or(number("movetime")).or(on_the_clock).map(Duration::from_millis);
        settings.options.nodes = number("nodes").or(settings.options.nodes);
        Self {
            problem: position.map(|shogi| ShogiProblem::new(shogi, settings.rules)),
            settings,
            is_for_mate: words.contains(&"mate"),
            is_infinite: words.contains(&"infinite") || words.contains(&"ponder"),
        }
    }

    pub(super) fn waits_for_stop(&self) -> bool {
        self.is_infinite && !self.is_for_mate
    }

    pub(super) fn run(&self, output: &Output, stopped: &AtomicBool) {
        let verdict = self.problem.as_ref().map_or(Verdict::Unknown, |problem| {
            let sign = if problem.is_attackers_turn() { 1 } else { -1 };
            let mut report = |progress: &Progress<Move>| output.say(self.progress(progress, sign));
            let solution =
                solve(problem, &self.settings.options, &|| stopped.load(Relaxed), &mut report);
            results(&solution, sign).for_each(|line| output.say(line));
            solution.verdict
        });
        while self.waits_for_stop() && !stopped.load(Relaxed) {
            std::thread::sleep(Duration::from_millis(2));
        }
        output.say(match (verdict, self.is_for_mate) {
            (Verdict::Mate(mate), true) => {
                format!("checkmate {}", words(&mate.line)).trim_end().into()
            }
            (Verdict::NoMate, true) => "checkmate nomate".into(),
            (Verdict::Unknown, true) => "checkmate timeout".into(),
            (Verdict::Mate(mate), false) if !mate.line.is_empty() => {
                format!("bestmove {}", words(&mate.line[..1]))
            }
            (_, false) => String::from("bestmove resign"),
        });
    }

    fn progress(&self, progress: &Progress<Move>, sign: i32) -> String {
        let head = format!(
            "info {} hashfull {}",
            effort(progress.nodes, progress.time),
            progress.hash_permille
        );
        let score =
            i64::from(sign) * self.settings.score.score(progress.numbers.0, progress.numbers.1);
        match (progress.mate, progress.favourite) {
            (Some(mate), _) => format!("{head} {}", mate_score(mate, sign)),
            (None, Some(mv)) => format!("{head} score cp {score} pv {}", write_move(mv)),
            (None, None) => format!("{head} score cp {score}"),
        }
    }
}

fn results(solution: &Solution<Move>, sign: i32) -> impl Iterator<Item = String> {
    let others =
        solution.others.iter().map(|(mv, verdict)| (format!(" pv {}", write_move(*mv)), verdict));
    let all = [(String::new(), &solution.verdict)].into_iter().chain(others);
    all.zip(1..).map(move |((pv, verdict), rank)| {
        let score = match verdict {
            Verdict::Mate(mate) => mate_score(mate, sign),
            Verdict::NoMate => format!("score cp {}{pv}", sign * NO_MATE),
            Verdict::Unknown => format!("score cp 0{pv}"),
        };
        format!("info {} multipv {rank} {score}", effort(solution.nodes, solution.time))
    })
}

fn effort(nodes: u64, time: Duration) -> String {
    let speed = nodes as f64 / time.as_secs_f64().max(1e-3);
    format!("time {} nodes {nodes} nps {speed:.0}", time.as_millis())
}

fn mate_score(mate: &Mate<Move>, sign: i32) -> String {
    let line =
        if mate.line.is_empty() { String::new() } else { format!(" pv {}", words(&mate.line)) };
    let plies = mate.plies;
    let minus = if sign < 0 { "-" } else { "" };
    format!("depth {plies} score mate {minus}{plies}{line}")
}

fn words(line: &[Move]) -> String {
    line.iter().map(|&mv| write_move(mv)).collect::<Vec<_>>().join(" ")
}
