//! The engine's side of a conversation: it carries out one command at a time.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use pawl_games::Rng;
use pawl_games::chess::Chess;
use pawl_simd::Simd;

use super::command::Go;
use super::options::{self, DEFAULT_HASH_MIB, DEFAULT_OVERHEAD_MILLIS, Setting};
use super::output::{Output, Style};
use super::{LoadNet, NetChoice, mate};
use crate::engine::Engine;
use crate::limits::Signals;
use crate::search_result::SearchResult;
use crate::skill::Skill;
use crate::tablebases::Tablebases;

pub(super) struct Session<'a> {
    output: &'a Output<'a>,
    load_net: LoadNet<'a>,
    /// What the engine was started with, and what the options now ask for.
    first_choice: NetChoice,
    choice: NetChoice,
    /// Which net is playing, for people.
    net_name: String,
    engine: Engine,
    /// After a position that could not be read there is none, since any move might be illegal.
    game: Option<Chess>,
    style: Style,
    overhead: Duration,
    skill: Skill,
    rng: Rng,
}

impl<'a> Session<'a> {
    pub(super) fn new(
        output: &'a Output<'a>,
        choice: NetChoice,
        load_net: LoadNet<'a>,
    ) -> Result<Self, String> {
        let (net, net_name) = load_net(&choice)?;
        Ok(Self {
            output,
            load_net,
            first_choice: choice.clone(),
            choice,
            net_name,
            engine: Engine::new(&net, DEFAULT_HASH_MIB << 20, Simd::best()),
            game: Some(Chess::default()),
            style: Style { lines: 1, chess960: false, show_wdl: false },
            overhead: Duration::from_millis(DEFAULT_OVERHEAD_MILLIS as u64),
            skill: Skill::FULL,
            rng: Rng::new(RandomState::new().hash_one(0)),
        })
    }

    pub(super) fn introduce(&self) {
        self.output.say(concat!("id name Pawl ", env!("CARGO_PKG_VERSION")));
        self.output.say("id author the Pawl project");
        options::declarations(&self.first_choice).for_each(|line| self.output.say(line));
        #[cfg(feature = "tune")]
        super::tuning::declarations().for_each(|line| self.output.say(line));
        self.output.say("uciok");
    }

    pub(super) fn new_game(&mut self) {
        self.load(self.choice.clone());
        self.engine.new_game();
    }

    pub(super) fn set_position(&mut self, game: Result<Chess, String>) {
        let notice =
            |why: &String| self.output.notice(format_args!("cannot use the position: {why}"));
        self.game = game.inspect_err(notice).ok();
    }

    pub(super) fn set(&mut self, setting: Setting) {
        match setting {
            Setting::Hash(mib) => {
                if self.engine.resize_tt(mib.saturating_mul(1 << 20)).is_err() {
                    self.output.notice(format_args!("there is no memory for a Hash of {mib} MiB"));
                }
            }
            Setting::ClearHash => self.engine.new_game(),
            Setting::Threads(count) => self.engine.set_threads(count),
            Setting::Lines(lines) => self.style.lines = lines,
            Setting::Overhead(millis) => self.overhead = Duration::from_millis(millis as u64),
            Setting::Ponder => {}
            #[cfg(feature = "tune")]
            Setting::Tunable(tunable, value) => tunable.set(value),
            Setting::Skill(level) => self.skill = Skill::new(level as u8),
            Setting::Chess960(on) => self.style.chess960 = on,
            Setting::ShowWdl(on) => self.style.show_wdl = on,
            Setting::SyzygyPath(folders) => self.open_tablebases(&folders),
            Setting::DataDir(data_dir) => self.load(NetChoice { data_dir, ..self.choice.clone() }),
            Setting::EvalFile(eval_file) => {
                self.load(NetChoice { eval_file, ..self.choice.clone() })
            }
        }
    }

    /// Says exactly one `bestmove`, and not before UCI allows it.
    pub(super) fn go(&mut self, go: &Go, signals: &Signals) {
        self.output.notice(format_args!("playing with {}", self.net_name));
        let answer = self.search(go, signals);
        while !signals.is_stopped() && (go.infinite || signals.is_pondering()) {
            std::thread::sleep(Duration::from_millis(1));
        }
        signals.stop();
        self.output.say(answer.as_deref().unwrap_or("bestmove 0000"));
    }

    fn search(&mut self, go: &Go, signals: &Signals) -> Option<String> {
        let game = self.game.as_ref()?;
        let output = self.output;
        let style = self.style;
        let mut limits = go.limits(game, self.overhead);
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

    /// A choice that cannot be loaded is forgotten.
    fn load(&mut self, choice: NetChoice) {
        let (net, name) = match (self.load_net)(&choice) {
            Ok(loaded) => loaded,
            Err(why) => {
                return self.output.notice(format_args!("{why}; keeping {}", self.net_name));
            }
        };
        if name != self.net_name {
            self.output.notice(format_args!("now playing with {name}"));
            self.engine.set_net(&net);
        }
        self.choice = choice;
        self.net_name = name;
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
