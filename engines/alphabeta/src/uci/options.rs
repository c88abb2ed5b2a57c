//! The options, and the values that they may have.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use pawl_games::GameKind;

use self::Setting::Chess;
use super::NetChoice;

pub(super) const DEFAULT_HASH_MIB: usize = 16;
pub(super) const DEFAULT_OVERHEAD_MILLIS: usize = 10;
const EMPTY: &str = "<empty>";

/// An option with a value that it may have.
pub(super) enum Setting {
    ClearHash,
    Lines(usize),
    Overhead(usize),
    /// It only tells a GUI that the engine can ponder.
    Ponder,
    Variant(String),
    DataDir(String),
    EvalFile(String),
    Chess(ChessSetting),
}

/// An option that only the chess engine has a use for.
pub(super) enum ChessSetting {
    Hash(usize),
    Threads(usize),
    Skill(usize),
    Chess960(bool),
    ShowWdl(bool),
    SyzygyPath(String),
    #[cfg(feature = "tune")]
    Tunable(&'static crate::search::Tunable, i32),
}

/// What the engine was started with.
pub(super) struct Defaults {
    pub(super) net: NetChoice,
    pub(super) game: GameKind,
    /// All that it can play.
    pub(super) games: Vec<GameKind>,
}

enum Kind {
    Spin {
        default: usize,
        min: usize,
        max: usize,
        setting: fn(usize) -> Setting,
    },
    Check(fn(bool) -> Setting),
    Text {
        default: fn(&NetChoice) -> &str,
        setting: fn(String) -> Setting,
    },
    Button(fn() -> Setting),
    /// A choice among the games.
    Variant,
}

const fn spin(default: usize, min: usize, max: usize, setting: fn(usize) -> Setting) -> Kind {
    Kind::Spin { default, min, max, setting }
}

const OPTIONS: [(&str, Kind); 13] = [
    ("Hash", spin(DEFAULT_HASH_MIB, 1, 1 << 17, |mib| Chess(ChessSetting::Hash(mib)))),
    ("Clear Hash", Kind::Button(|| Setting::ClearHash)),
    ("Threads", spin(1, 1, 512, |count| Chess(ChessSetting::Threads(count)))),
    ("MultiPV", spin(1, 1, 256, Setting::Lines)),
    ("Move Overhead", spin(DEFAULT_OVERHEAD_MILLIS, 0, 10_000, Setting::Overhead)),
    ("Ponder", Kind::Check(|_| Setting::Ponder)),
    ("Skill Level", spin(20, 0, 20, |level| Chess(ChessSetting::Skill(level)))),
    ("UCI_Chess960", Kind::Check(|on| Chess(ChessSetting::Chess960(on)))),
    ("UCI_ShowWDL", Kind::Check(|on| Chess(ChessSetting::ShowWdl(on)))),
    ("UCI_Variant", Kind::Variant),
    (
        "SyzygyPath",
        Kind::Text { default: |_| "", setting: |path| Chess(ChessSetting::SyzygyPath(path)) },
    ),
    ("DataDir", Kind::Text { default: |net| &net.data_dir, setting: Setting::DataDir }),
    ("EvalFile", Kind::Text { default: |net| &net.eval_file, setting: Setting::EvalFile }),
];

/// The `option` lines.
pub(super) fn declarations(defaults: &Defaults) -> impl Iterator<Item = String> {
    let Defaults { net, game, games } = defaults;
    OPTIONS.iter().map(move |(name, kind)| {
        let kind = match kind {
            Kind::Spin { default, min, max, .. } => {
                format!("spin default {default} min {min} max {max}")
            }
            Kind::Check(_) => "check default false".to_owned(),
            Kind::Text { default, .. } if default(net).is_empty() => {
                format!("string default {EMPTY}")
            }
            Kind::Text { default, .. } => format!("string default {}", default(net)),
            Kind::Button(_) => "button".to_owned(),
            Kind::Variant => {
                let choices: String = games.iter().map(|game| format!(" var {game}")).collect();
                format!("combo default {game}{choices}")
            }
        };
        format!("option name {name} type {kind}")
    })
}

impl Setting {
    pub(super) fn read(name: &str, value: &str) -> Result<Self, String> {
        #[cfg(feature = "tune")]
        if let Some(tunable) = super::tuning::find(name) {
            let number = read_spin(tunable.name, value, tunable.min..=tunable.max)?;
            return Ok(Chess(ChessSetting::Tunable(tunable, number)));
        }
        let found = OPTIONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        let (name, kind) = found.ok_or_else(|| format!("there is no option {name:.60?}"))?;
        match *kind {
            Kind::Spin { min, max, setting, .. } => read_spin(name, value, min..=max).map(setting),
            Kind::Check(setting) => {
                let wrong = |_| format!("{name} is true or false, not {value:.40?}");
                value.to_ascii_lowercase().parse().map(setting).map_err(wrong)
            }
            Kind::Text { setting, .. } if value == EMPTY => Ok(setting(String::new())),
            Kind::Text { setting, .. } => Ok(setting(value.trim_matches('"').to_owned())),
            Kind::Button(setting) => Ok(setting()),
            Kind::Variant => Ok(Self::Variant(value.to_owned())),
        }
    }
}

fn read_spin<T: FromStr + PartialOrd + Display>(
    name: &str,
    value: &str,
    range: RangeInclusive<T>,
) -> Result<T, String> {
    let number = value.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| {
        format!("{name} is from {} to {}, not {value:.40?}", range.start(), range.end())
    })
}
