//! The Janggi player as an engine for GUIs, in Fairy-Stockfish's dialect of UCI.

use std::iter::successors;
use std::time::{Duration, Instant};

use pawl_alphabeta::uci::{NetChoice, Request, Variant};
use pawl_games::janggi::{Janggi, Move, Square};
use pawl_games::{Game, GameKind};
use pawl_mcts::net::{Inference, Network};
use pawl_mcts::{Budget, Node, Search, Simd, centipawns};

use crate::janggi::move_time;
use crate::outside::UciGame;

/// The search looks for `stop` after this long, or after about this many simulations. With fewer of
/// them it would choose at the root by another rule.
const SLICE: Duration = Duration::from_millis(2);
const SLICE_SIMULATIONS: u64 = 64;
const REPORT_INTERVAL: Duration = Duration::from_millis(500);

/// Gives the net for a choice, with a name that tells it from any other, or says why it cannot.
pub type LoadJanggiNet = fn(&NetChoice) -> Result<(Network, String), String>;

/// The tree search, with the position that the GUI has given it.
pub struct JanggiEngine {
    load_net: LoadJanggiNet,
    /// It is absent until a net is loaded, so that a GUI which plays only chess never waits for one.
    loaded: Option<(Network, Search<Janggi, Inference>)>,
    game: Option<Janggi>,
    /// The start and the moves that lead to the root of the tree.
    start: String,
    moves: Vec<String>,
}

/// How far a search has come.
struct Progress {
    began: Instant,
    simulations: u64,
}

impl JanggiEngine {
    /// It can play once [`Variant::load`] has given it a net.
    pub fn new(load_net: LoadJanggiNet) -> Self {
        Self {
            load_net,
            loaded: None,
            game: Some(Janggi::default()),
            start: String::new(),
            moves: Vec::new(),
        }
    }
}

impl Variant for JanggiEngine {
    fn game(&self) -> GameKind {
        GameKind::Janggi
    }

    fn description(&self) -> Option<String> {
        Some(format!(
            "variant janggi files {} ranks {} pocket 0 template xiangqi startpos {}",
            Square::FILES,
            Square::RANKS,
            Janggi::default().fen()
        ))
    }

    fn load(&mut self, choice: &NetChoice) -> Result<String, String> {
        let (network, name) = (self.load_net)(choice)?;
        if self.loaded.as_ref().is_none_or(|(loaded, _)| *loaded != network) {
            let search = Search::new(network.inference(Simd::best()));
            self.loaded = Some((network, search));
        }
        Ok(name)
    }

    fn new_game(&mut self) {
        if let Some((_, search)) = &mut self.loaded {
            search.forget();
        }
    }

    /// If the moves go on from those of the last position, their part of the tree is kept.
    fn set_position(&mut self, start: &str, moves: &[String]) -> Result<(), String> {
        let goes_on =
            self.game.take().is_some() && start == self.start && moves.starts_with(&self.moves);
        let (_, search) = self.loaded.as_mut().ok_or("no net is loaded")?;
        if !goes_on {
            search.forget();
        }
        let mut game = Janggi::from_notation(start).map_err(|why| why.to_string())?;
        for (index, text) in moves.iter().enumerate() {
            let illegal = || format!("{text:.20?} is not a legal move in {}", game.fen());
            let mv = game.read_best_move(text).ok_or_else(illegal)?;
            if index >= self.moves.len() {
                search.advance(Janggi::encode(mv));
            }
            game.play(mv);
        }
        self.game = Some(game);
        self.start = start.to_owned();
        self.moves = moves.to_vec();
        Ok(())
    }

    fn search(&mut self, request: &Request) -> Option<String> {
        let (_, search) = self.loaded.as_mut()?;
        let best = think(search, self.game.as_ref()?, request)?;
        let line = line(search.root(), best);
        Some(format!("bestmove {}", line[..line.len().min(2)].join(" ponder ")))
    }
}

/// Searches until a limit of `request` is met, and gives the best move.
fn think(search: &mut Search<Janggi, Inference>, game: &Janggi, request: &Request) -> Option<Move> {
    let mut progress = Progress { began: Instant::now(), simulations: 0 };
    let on_the_clock = request.clock(game.side_to_move()).map(move_time);
    let time = request.go.time.into_iter().chain(on_the_clock).min();
    let mut reported = Instant::now();
    loop {
        let budget = match request.go.nodes.map(|nodes| nodes - progress.simulations) {
            Some(left) if left < 2 * SLICE_SIMULATIONS => Budget::Simulations(left as u32),
            Some(_) => Budget::Simulations(SLICE_SIMULATIONS as u32),
            None => Budget::Time(SLICE),
        };
        let visits = search.root().visits().max(1);
        let best = search.run(game, budget, None)?.best;
        let root = search.root();
        let added = root.visits().saturating_sub(visits);
        progress.simulations += u64::from(added);
        let is_late = time.is_some_and(|time| progress.began.elapsed() >= time);
        let is_over = added == 0
            || request.is_stopped()
            || request.go.nodes.is_some_and(|nodes| progress.simulations >= nodes)
            || request.go.depth.is_some_and(|depth| line(root, best).len() >= depth as usize)
            || is_late && !request.is_pondering();
        if is_over || reported.elapsed() >= REPORT_INTERVAL {
            report(root, best, request, &progress);
            reported = Instant::now();
        }
        if is_over {
            return Some(best);
        }
    }
}

/// Sends an `info` line for `best`, and for as many of the other most visited moves as `MultiPV` asks.
fn report(root: &Node<Move>, best: Move, request: &Request, progress: &Progress) {
    let mut branches: Vec<_> = root.branches().iter().collect();
    branches.sort_by_key(|(mv, node)| (*mv != best, std::cmp::Reverse(node.visits())));
    let valued = branches.into_iter().filter_map(|(mv, node)| Some((*mv, node.value()?)));
    let Progress { began, simulations } = progress;
    let time = began.elapsed();
    let speed = (*simulations as f64 / time.as_secs_f64().max(1e-6)) as u64;
    for ((mv, value), rank) in valued.zip(1..=request.lines) {
        let line = line(root, mv);
        (request.say)(&format!(
            "info depth {} multipv {rank} score cp {} nodes {simulations} nps {speed} time {} pv {}",
            line.len(),
            centipawns(value),
            time.as_millis(),
            line.join(" ")
        ));
    }
}

/// The principal variation that begins with `first` and follows the most visited moves.
fn line(root: &Node<Move>, first: Move) -> Vec<String> {
    let branch = root.branches().iter().find(|(mv, _)| *mv == first);
    let branches = successors(branch, |(_, node)| {
        let visited = node.branches().iter().filter(|(_, node)| node.visits() > 0);
        visited.max_by_key(|(_, node)| node.visits())
    });
    let rest = branches.skip(1).map(|(mv, _)| *mv);
    [first].into_iter().chain(rest).map(|mv| mv.to_string()).collect()
}
