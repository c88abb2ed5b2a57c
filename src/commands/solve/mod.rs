//! `pawl solve`.

mod answer;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;
use pawl_data::{Problems, SolutionFile, UsageError};
use pawl_games::chess::read_fen;
use pawl_games::shogi::Shogi;
use pawl_mate::{
    ChessProblem, Options, PostSearch, Progress, ScoreCalculation, ShogiProblem, ShogiRules,
    Solution,
};
use pawl_numbers::thousands;
use serde_json::json;

use self::answer::{Answer, Notated, line_of};
use crate::flags::Output;
use crate::runtime::interruption_flag;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Game {
    Chess,
    Shogi,
}

#[derive(clap::Args)]
pub(crate) struct Solve {
    /// A FEN or an SFEN, in quotes; a file with one on each line; or a KIF, KI2 or CSA file
    position: String,
    /// [default: shogi for nine ranks or `startpos`, and else chess]
    #[arg(long)]
    game: Option<Game>,
    /// Stop each problem after this long, with the best mate so far
    #[arg(long, value_parser = humantime::parse_duration)]
    time: Option<Duration>,
    /// Or after about this many nodes; 0 is no limit
    #[arg(long, visible_alias = "nodes-limit", value_name = "N", default_value_t = 0)]
    nodes: u64,
    /// Count only mates of at most this many plies
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4000))]
    plies: Option<u16>,
    /// none: the first mate; upper-bound: a line as long as the proven bound; min-length: the shortest
    #[arg(
        long,
        visible_alias = "post-search-level",
        value_name = "LEVEL",
        default_value = "min-length"
    )]
    post_search: PostSearch,
    /// The most memory for the table, in MiB
    #[arg(long, visible_alias = "usi-hash", value_name = "MB", default_value_t = Options::default().hash_mb, value_parser = up_to(Options::MAX_HASH_MB))]
    hash: usize,
    /// The threads that share it
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = up_to(Options::MAX_THREADS))]
    threads: usize,
    /// After the best first move, say of so many in all whether they mate
    #[arg(long, visible_alias = "multipv", value_name = "N", default_value_t = 1, value_parser = up_to(Options::MAX_MULTI_PV))]
    multi_pv: usize,
    /// List the attacker's other mates, at any move of the line
    #[arg(long)]
    other_solutions: bool,
    /// Shogi: leave futile interposed drops out of the line and its length, as composers do
    #[arg(long)]
    skip_futile_drops: bool,
    /// Shogi: write the problem and its solution to this .kif or .kifu file
    #[arg(long, value_name = "FILE")]
    kif: Option<PathBuf>,
    /// Milliseconds between progress lines on stderr; 0 is none [default: 1000 on a terminal]
    #[arg(long, value_name = "MS")]
    pv_interval: Option<u64>,
    /// The score in those lines: none, dn, minus-pn or ponanza
    #[arg(long, value_name = "HOW", default_value = "ponanza")]
    score_calculation: ScoreCalculation,
    /// Chess: every move of the attacker must check
    #[arg(long)]
    checks_only: bool,
    /// Shogi: whether the attacker may decline to promote a pawn, bishop or rook
    #[arg(long, value_name = "BOOL", default_value_t = true, num_args = 0..=1, require_equals = true, default_missing_value = "true", action = clap::ArgAction::Set)]
    generate_all_legal_moves: bool,
    /// A side that is to move and in check is the defender
    #[arg(long)]
    root_is_and_node_if_checked: bool,
    #[command(flatten)]
    output: Output,
}

fn up_to(most: usize) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most as u64)
}

impl Solve {
    pub(crate) fn execute(self) -> anyhow::Result<()> {
        let problems = Problems::open(&self.position)?;
        if let Some(path) = &self.kif {
            return self.solve_into_kif(problems, path);
        }
        let lines = match problems {
            Problems::Position(text) => {
                let answer = self.answer(&text).map_err(UsageError)?;
                return self.output.print(&answer, &answer);
            }
            Problems::File(lines) => lines,
        };
        let mut answers = Vec::new();
        let mut skipped = Vec::new();
        for (number, text) in lines.into_iter().take_while(|_| !interruption_flag().load(Relaxed)) {
            match text.and_then(|text| self.answer(&text)) {
                Ok(answer) if self.output.json => answers.push(answer),
                Ok(answer) => {
                    self.output.print((), format_args!("{number}: {answer}"))?;
                    answers.push(answer);
                }
                Err(why) => {
                    tracing::warn!("{}:{number} is skipped: {why}", self.position);
                    skipped.push(json!({ "line": number, "reason": why }));
                }
            }
        }
        anyhow::ensure!(
            !answers.is_empty(),
            "{} holds no position that can be read",
            self.position
        );
        let mates = answers.iter().filter(|answer| answer.is_mate()).count();
        let summary = format!("{mates} of {} are mates.", answers.len());
        self.output.print(json!({ "problems": answers, "skipped": skipped }), summary)
    }

    fn solve_into_kif(&self, problems: Problems, path: &Path) -> anyhow::Result<()> {
        let text = match problems {
            Problems::Position(text) => text,
            Problems::File(lines) => match <[_; 1]>::try_from(lines) {
                Ok([(_, text)]) => text.map_err(anyhow::Error::msg)?,
                Err(lines) => {
                    let why = format!("--kif takes one problem, and this file has {}", lines.len());
                    return Err(UsageError(why).into());
                }
            },
        };
        if let Game::Chess = self.game_of(&text) {
            return Err(UsageError("--kif is for shogi, and this is chess".into()).into());
        }
        let problem = self.shogi_problem(&text).map_err(UsageError)?;
        let file = SolutionFile::create(path)?;
        let solution = self.solve(&problem);
        let answer = Answer::new(&text, &problem, &solution, self.plies);
        self.output.print(&answer, &answer)?;

        let first_moves = solution.others.iter().map(|(_, verdict)| (0, line_of(verdict)));
        let later =
            solution.other_solutions.iter().map(|other| (other.ply, line_of(&other.verdict)));
        let others: Vec<_> =
            if self.other_solutions { later.collect() } else { first_moves.collect() };
        let mates: Vec<_> = others.into_iter().filter(|(_, line)| !line.is_empty()).collect();
        file.write(problem.shogi(), line_of(&solution.verdict), &mates)
    }

    fn game_of(&self, text: &str) -> Game {
        let ranks = text.split_whitespace().map(|word| word.split('/').count()).max();
        self.game.unwrap_or(if is_usi(text) || ranks == Some(9) {
            Game::Shogi
        } else {
            Game::Chess
        })
    }

    fn answer(&self, text: &str) -> Result<Answer, String> {
        Ok(match self.game_of(text) {
            Game::Chess => self.answer_to(text, &self.chess_problem(text)?),
            Game::Shogi => self.answer_to(text, &self.shogi_problem(text)?),
        })
    }

    fn answer_to(&self, text: &str, problem: &impl Notated) -> Answer {
        Answer::new(text, problem, &self.solve(problem), self.plies)
    }

    fn chess_problem(&self, text: &str) -> Result<ChessProblem, String> {
        // EPD's operations may be longer than a FEN may.
        let board = read_fen(text.split(';').next().unwrap_or(text))
            .map_err(|why| format!("cannot read the FEN: {why}"))?;
        let defends = self.root_is_and_node_if_checked && !board.checkers().is_empty();
        let problem = ChessProblem::new(board, self.checks_only);
        Ok(if defends { problem.defended() } else { problem })
    }

    fn shogi_problem(&self, text: &str) -> Result<ShogiProblem, String> {
        // After a bare SFEN, collections give the solution as `moves`; USI gives moves to play.
        let shogi = if is_usi(text) { Shogi::from_usi(text) } else { Shogi::from_sfen(text) };
        let mut rules = ShogiRules::default();
        rules.all_legal_moves = self.generate_all_legal_moves;
        rules.checked_root_defends = self.root_is_and_node_if_checked;
        Ok(ShogiProblem::new(shogi.map_err(|why| format!("cannot read the SFEN: {why}"))?, rules))
    }

    fn solve<P: Notated>(&self, problem: &P) -> Solution<P::Move> {
        let mut options = Options::default();
        options.hash_mb = self.hash;
        options.threads = self.threads;
        options.multi_pv = self.multi_pv;
        options.time = self.time;
        options.plies = self.plies;
        options.post_search = self.post_search;
        options.skip_futile_drops = self.skip_futile_drops;
        options.other_solutions = self.other_solutions;
        options.nodes = (self.nodes > 0).then_some(self.nodes);
        options.interval = match self.pv_interval {
            Some(millis) => (millis > 0).then(|| Duration::from_millis(millis)),
            None => options.interval.filter(|_| io::stderr().is_terminal()),
        };
        let mut report = |progress: &Progress<P::Move>| {
            let (proof, disproof) = progress.numbers;
            let standing = match progress.mate {
                Some(mate) => format!("shortening a mate in {}", P::length(mate.plies)),
                None => format!("score {}", self.score_calculation.score(proof, disproof)),
            };
            let seconds = progress.time.as_secs_f64();
            let nodes = thousands(progress.nodes);
            eprintln!(
                "{seconds:.1} s, {nodes} nodes, table {}% full: {standing}",
                progress.hash_permille / 10
            );
        };
        let interrupted = interruption_flag();
        pawl_mate::solve(problem, &options, &|| interrupted.load(Relaxed), &mut report)
    }
}

fn is_usi(text: &str) -> bool {
    text.starts_with("sfen") || text.starts_with("startpos")
}
