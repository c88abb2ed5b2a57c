//! The engine's side of a conversation: it carries out one command at a time.

use std::time::Duration;

use pawl_games::GameKind;

use super::chess::ChessEngine;
use super::options::{self, DEFAULT_OVERHEAD_MILLIS, Defaults, Setting};
use super::output::Output;
use super::variant::{Go, Request, Variant};
use super::{LoadNet, NetChoice};
use crate::limits::Signals;

pub(super) struct Session<'a> {
    output: &'a Output<'a>,
    defaults: Defaults,
    chess: ChessEngine<'a>,
    others: Vec<Box<dyn Variant>>,
    /// The game that is being played.
    game: GameKind,
    /// What the options now ask for.
    choice: NetChoice,
    /// Which net is playing, for people.
    net_name: String,
    lines: usize,
    overhead: Duration,
}

impl<'a> Session<'a> {
    pub(super) fn new(
        output: &'a Output<'a>,
        choice: NetChoice,
        load_net: LoadNet<'a>,
        others: Vec<Box<dyn Variant>>,
    ) -> Result<Self, String> {
        let games = [GameKind::Chess].into_iter().chain(others.iter().map(|other| other.game()));
        let mut session = Self {
            output,
            defaults: Defaults {
                net: choice.clone(),
                game: GameKind::Chess,
                games: games.collect(),
            },
            chess: ChessEngine::new(output, load_net),
            others,
            game: GameKind::Chess,
            choice: choice.clone(),
            net_name: String::new(),
            lines: 1,
            overhead: Duration::from_millis(DEFAULT_OVERHEAD_MILLIS as u64),
        };
        (session.game, session.net_name) = session.load_for_any_game(&choice)?;
        session.defaults.game = session.game;
        Ok(session)
    }

    pub(super) fn introduce(&self) {
        self.output.say(concat!("id name Pawl ", env!("CARGO_PKG_VERSION")));
        self.output.say("id author the Pawl project");
        options::declarations(&self.defaults).for_each(|line| self.output.say(line));
        #[cfg(feature = "tune")]
        super::tuning::declarations().for_each(|line| self.output.say(line));
        self.output.say("uciok");
    }

    pub(super) fn new_game(&mut self) {
        self.choose_net(self.choice.clone());
        self.variant(self.game).new_game();
    }

    pub(super) fn set_position(&mut self, start: &str, moves: &[String]) {
        if let Err(why) = self.variant(self.game).set_position(start, moves) {
            self.output.notice(format_args!("cannot use the position: {why}"));
        }
    }

    pub(super) fn set(&mut self, setting: Setting) {
        match setting {
            Setting::Chess(setting) => self.chess.set(setting),
            Setting::ClearHash => self.variant(self.game).new_game(),
            Setting::Lines(lines) => self.lines = lines,
            Setting::Overhead(millis) => self.overhead = Duration::from_millis(millis as u64),
            Setting::Ponder => {}
            Setting::Variant(name) => self.choose_variant(&name),
            Setting::DataDir(data_dir) => {
                self.choose_net(NetChoice { data_dir, ..self.choice.clone() })
            }
            Setting::EvalFile(eval_file) => {
                self.choose_net(NetChoice { eval_file, ..self.choice.clone() })
            }
        }
    }

    /// Says exactly one `bestmove`, and not before UCI allows it.
    pub(super) fn go(&mut self, go: &Go, signals: &Signals) {
        let output = self.output;
        output.notice(format_args!("playing with {}", self.net_name));
        let say = &|line: &str| output.say(line);
        let request = Request { go, lines: self.lines, say, overhead: self.overhead, signals };
        let answer = self.variant(self.game).search(&request);
        while !signals.is_stopped() && (go.infinite || signals.is_pondering()) {
            std::thread::sleep(Duration::from_millis(1));
        }
        signals.stop();
        output.say(answer.as_deref().unwrap_or("bestmove 0000"));
    }

    fn variant(&mut self, game: GameKind) -> &mut dyn Variant {
        match self.others.iter_mut().find(|other| other.game() == game) {
            Some(other) => &mut **other,
            None => &mut self.chess,
        }
    }

    /// If `EvalFile` names a net for another game, the new one is played with its default net.
    fn choose_variant(&mut self, name: &str) {
        let is_named = |game: &&GameKind| game.to_string().eq_ignore_ascii_case(name);
        let Some(&game) = self.defaults.games.iter().find(is_named) else {
            return self.output.notice(format_args!("there is no variant {name:.40?}"));
        };
        let choice = self.choice.clone();
        let default = NetChoice { eval_file: String::new(), ..choice.clone() };
        let variant = self.variant(game);
        let description = variant.description();
        match variant.load(&choice).or_else(|_| variant.load(&default)) {
            Ok(net_name) => {
                description.into_iter().for_each(|text| self.output.notice(text));
                self.game = game;
                self.note_net(net_name);
            }
            Err(why) => self.output.notice(format_args!("{why}; still playing {}", self.game)),
        }
    }

    /// A choice that cannot be loaded is forgotten. One for another game waits for that game, since a
    /// GUI may set the options in any order.
    fn choose_net(&mut self, choice: NetChoice) {
        match self.load_for_any_game(&choice) {
            Ok((game, name)) if game == self.game => self.note_net(name),
            Ok((game, name)) => {
                let playing = &self.net_name;
                self.output.notice(format_args!("{name} is for {game}; keeping {playing}"));
            }
            Err(why) => {
                return self.output.notice(format_args!("{why}; keeping {}", self.net_name));
            }
        }
        self.choice = choice;
    }

    /// Gives the net to the engine of its game, and says which that is and what the net is called.
    fn load_for_any_game(&mut self, choice: &NetChoice) -> Result<(GameKind, String), String> {
        let current = self.game;
        let mut others = self.defaults.games.clone();
        others.retain(|&game| game != current);
        let mut load = |game| self.variant(game).load(choice).map(|name| (game, name));
        load(current).or_else(|why| others.into_iter().find_map(|game| load(game).ok()).ok_or(why))
    }

    fn note_net(&mut self, name: String) {
        if name != self.net_name {
            self.output.notice(format_args!("now playing with {name}"));
            self.net_name = name;
        }
    }
}
