//! The chess engine in a conversation with a GUI.

use std::hash::{BuildHasher, RandomState};

use pawl_games::chess::{Chess, read_move};
use pawl_games::{Game, GameKind, Rng};
use pawl_simd::Simd;

use super::options::{ChessSetting, DEFAULT_HASH_MIB};
use super::output::{Output, Style};
use super::variant::{Request, Variant};
use super::{LoadNet, NetChoice, mate};
use crate::engine::Engine;
use crate::limits::Limits;
use crate::net::Net;
use crate::search_result::SearchResult;
use crate::skill::Skill;
use crate::tablebases::Tablebases;

pub(super) struct ChessEngine<'a> {
    output: &'a Output<'a>,
    load_net: LoadNet<'a>,
    engine: Engine,
    game: Option<Chess>,
    chess960: bool,
    show_wdl: bool,
    skill: Skill,
    rng: Rng,
}

impl<'a> ChessEngine<'a> {
    pub(super) fn new(output: &'a Output<'a>, load_net: LoadNet<'a>) -> Self {
        Self {
            output,
            load_net,
            engine: Engine::new(&Net::builtin(), DEFAULT_HASH_MIB << 20, Simd::best()),
            game: Some(Chess::default()),
            chess960: false,
            show_wdl: false,
            skill: Skill::FULL,
            rng: Rng::new(RandomState::new().hash_one(0)),
        }
    }

    pub(super) fn set(&mut self, setting: ChessSetting) {
        match setting {
            ChessSetting::Hash(mib) => {
                if self.engine.resize_tt(mib.saturating_mul(1 << 20)).is_err() {
                    self.output.notice(format_args!("there is no memory for a Hash of {mib} MiB"));
                }
            }
            ChessSetting::Threads(count) => self.engine.set_threads(count),
            #[cfg(feature = "tune")]
            ChessSetting::Tunable(tunable, value) => tunable.set(value),
            ChessSetting::Skill(level) => self.skill = Skill::new(level as u8),
            ChessSetting::Chess960(on) => self.chess960 = on,
            ChessSetting::ShowWdl(on) => self.show_wdl = on,
            ChessSetting::SyzygyPath(folders) => self.open_tablebases(&folders),
        }
    }

    fn open_tablebases(&mut self, folders: &str) {
        self.engine.set_tablebases(None);
        if folders.is_empty() {
            return;
        }
        match Tablebases::open(folders) {
            Ok(tablebases) => {
                let largest = tablebases.largest();
                self.output.notice(format_args!("found Syzygy tables for up to {largest} pieces"));
                self.engine.set_tablebases(Some(tablebases));
            }
            Err(why) => self.output.notice(format_args!("{why}; playing without them")),
        }
    }
}

impl Variant for ChessEngine<'_> {
    fn game(&self) -> GameKind {
        GameKind::Chess
    }

    fn load(&mut self, choice: &NetChoice) -> Result<String, String> {
        let (net, name) = (self.load_net)(choice)?;
        self.engine.set_net(&net);
        Ok(name)
    }

    fn new_game(&mut self) {
        self.engine.new_game();
    }

    fn set_position(&mut self, start: &str, moves: &[String]) -> Result<(), String> {
        self.game = None;
        let mut game = Chess::from_notation(start).map_err(|why| why.to_string())?;
        for text in moves {
            let illegal = || format!("{text:.20?} is not a legal move in {}", game.board());
            let mv = read_move(game.board(), text).ok_or_else(illegal)?;
            game.play(mv);
        }
        self.game = Some(game);
        Ok(())
    }

    fn search(&mut self, request: &Request) -> Option<String> {
        let game = self.game.as_ref()?;
        let output = self.output;
        let signals = request.signals;
        let style =
            Style { lines: request.lines, chess960: self.chess960, show_wdl: self.show_wdl };
        let mut limits = limits(game, request);
        if let Some(answer) = mate::prove(game.board(), &mut limits, signals, output, style) {
            return Some(answer);
        }
        limits.lines = style.lines;
        self.skill.restrict(&mut limits);
        let mut report = |result: &SearchResult| {
            style.info(game.board(), result).for_each(|line| output.say(line))
        };
        let Some(result) = self.engine.analyse(game, &limits, signals, Some(&mut report)) else {
            let score = if game.board().checkers().is_empty() { "cp 0" } else { "mate 0" };
            output.say(format_args!("info depth 0 score {score}"));
            return None;
        };
        report(&result);
        Some(style.best_move(game.board(), self.skill.choose(&result, &mut self.rng)))
    }
}

fn limits(game: &Chess, request: &Request) -> Limits {
    let go = request.go;
    // Reductions find a mate late, so the search for one gives up well beyond its length.
    let mate_depth = go.mate.map(|moves| moves.saturating_mul(4).saturating_add(10));
    Limits {
        depth: go.depth.or(mate_depth),
        hard_nodes: go.nodes,
        time: go.time,
        mate: go.mate,
        clock: request.clock(game.side_to_move()),
        moves: go.moves.iter().filter_map(|text| read_move(game.board(), text)).collect(),
        ..Limits::default()
    }
}
