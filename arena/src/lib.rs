//! Players, and the games and tests that they play on this machine.
//!
//! `name` reads a PLAYER, `spec` builds a player, and `referee` plays one game. `build` makes an
//! outside engine from its repository. A `Test` plays game pairs until its rule ends it. Gauntlets,
//! round robins and the dashboard's runner are made of tests.
//!
//! The crate has no async code, and knows nothing of the network or of what a game is for.

mod build;
mod chess;
mod child;
mod clock;
mod compat;
mod cores;
mod datagen;
mod gauntlet;
mod janggi;
mod janggi_uci;
mod levels;
mod live;
mod logged;
mod name;
mod nets;
mod outside;
mod pairs;
mod players;
mod referee;
mod round_robin;
mod runner;
mod spec;
mod step;
mod test;

pub use chess::EnginePlayer;
pub use clock::{Clocks, TimeControl, TimeControlError};
pub use compat::{Duel, Ladder, LadderError};
pub use cores::{Cores, Permit, Priority};
pub use janggi::{MinimaxPlayer, TreePlayer};
pub use nets::{AnyNet, AnyNetError, Fingerprint};
pub use outside::{EngineError, Identity, OutsideEngine};
pub use pairs::Seats;
pub use players::{Choice, Forfeit, Player, RandomPlayer, Turn};
pub use referee::{Abandoned, Referee};
#[doc(hidden)]
pub use {
    build::{Bench, Builder, Commit, Repository, Target, check_reference},
    datagen::{Datagen, OpeningRules},
    gauntlet::{Gauntlet, GauntletConfig, Opponent, RatedEngine},
    janggi_uci::{JanggiEngine, LoadJanggiNet},
    levels::{Levels, LevelsError},
    live::LiveGame,
    logged::{LoggedCommand, TimeLimits},
    name::{ENGINE_NAME_RULE, PlayerName, engine_name},
    outside::{EngineCommand, OutsidePlayer, Probe, UciGame},
    referee::GameRules,
    round_robin::RoundRobin,
    runner::{Busy, Point, Runner, Standing, TestKind},
    spec::{Limit, Playable, PlayerError, PlayerSpec, UciOption, check_openings},
    step::BuildError,
    test::{StartedTest, Test},
};
