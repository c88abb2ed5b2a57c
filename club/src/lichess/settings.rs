//! Which challenges the bot takes, and how it plays them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

use super::events::Challenge;
use crate::line::Line;

/// In the order of their length, as Lichess names them.
const SPEEDS: [&str; 5] = ["bullet", "blitz", "rapid", "classical", "correspondence"];
/// Lichess does not let bots play it. It may stand in the settings beside other speeds, to no effect.
const ULTRA_BULLET: &str = "ultraBullet";
pub(super) const VARIANTS: [&str; 3] = ["standard", "chess960", "fromPosition"];
const MODES: [&str; 2] = ["casual", "rated"];
const OPPONENTS: [&str; 2] = ["humans", "bots"];
const MAX_GAMES: usize = 64;

/// The `[lichess]` section of the settings.
#[derive(Debug, Clone, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// The speeds at which `pawl lichess` takes challenges: bullet, blitz, rapid, classical, and
    /// correspondence, where it takes 5 seconds a move.
    #[default(list(&SPEEDS[..4]))]
    pub speeds: Vec<String>,
    /// The variants that it takes. It plays no others than these three.
    #[default(list(&VARIANTS))]
    pub variants: Vec<String>,
    /// Whether it takes casual games, rated ones, or both.
    #[default(list(&MODES))]
    pub modes: Vec<String>,
    /// Whether it plays humans, bots, or both.
    #[default(list(&OPPONENTS))]
    pub opponents: Vec<String>,
    /// How many games it plays at once, up to 64. They share the threads.
    #[default(1)]
    pub games: usize,
    /// Whether it thinks on its opponent's time.
    #[default(true)]
    pub ponder: bool,
    /// The move overhead: the milliseconds that each move loses on its way to the clock.
    #[default(300)]
    pub overhead_ms: u32,
}

fn list(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}

impl Settings {
    /// Says which setting is wrong, if one is.
    pub fn check(&self) -> Result<(), String> {
        let mut speeds = self.speeds.clone();
        speeds.retain(|speed| !is_same(speed, ULTRA_BULLET));
        let lists: [(_, _, &[&str]); 4] = [
            ("speeds", &speeds, &SPEEDS),
            ("variants", &self.variants, &VARIANTS),
            ("modes", &self.modes, &MODES),
            ("opponents", &self.opponents, &OPPONENTS),
        ];
        for (key, chosen, known) in lists {
            let is_known = |name: &String| known.iter().any(|each| is_same(name, each));
            if chosen.is_empty() || !chosen.iter().all(is_known) {
                return Err(format!("lichess.{key} is one or more of {}", known.join(", ")));
            }
        }
        let is_within = (1..=MAX_GAMES).contains(&self.games);
        is_within.then_some(()).ok_or(format!("lichess.games is from 1 to {MAX_GAMES}"))
    }

    /// The reason to decline `challenge`, from Lichess's list, if there is one.
    pub(super) fn objection(&self, challenge: &Challenge) -> Option<&'static str> {
        let is_bot =
            challenge.challenger.as_ref().and_then(|user| user.title.as_deref()) == Some("BOT");
        let can_be_played = |start: &String| {
            Line { start: start.clone(), moves: Vec::new() }.session_of_any_length().is_ok()
        };
        let rated = challenge.rated;
        if !has(&self.variants, &challenge.variant.key) {
            let only_standard = self.variants.iter().all(|name| is_same(name, VARIANTS[0]));
            Some(if only_standard { "standard" } else { "variant" })
        } else if !challenge.initial_fen.as_ref().is_none_or(can_be_played) {
            Some("variant")
        } else if challenge.speed == ULTRA_BULLET {
            Some("tooFast")
        } else if !has(&self.speeds, &challenge.speed) {
            Some(self.objection_to_speed(&challenge.speed))
        } else if !has(&self.modes, MODES[usize::from(rated)]) {
            // The reason names what the bot wants instead.
            Some(MODES[usize::from(!rated)])
        } else if !has(&self.opponents, OPPONENTS[usize::from(is_bot)]) {
            Some(if is_bot { "noBot" } else { "onlyBot" })
        } else {
            None
        }
    }

    fn objection_to_speed(&self, speed: &str) -> &'static str {
        let place = SPEEDS.iter().position(|&each| each == speed);
        let (faster, slower) = SPEEDS.split_at(place.unwrap_or(0));
        let takes = |speeds: &[&str]| speeds.iter().any(|speed| has(&self.speeds, speed));
        match (place, takes(faster), takes(slower)) {
            (Some(_), false, _) => "tooFast",
            (Some(_), _, false) => "tooSlow",
            _ => "timeControl",
        }
    }
}

fn has(list: &[String], name: &str) -> bool {
    list.iter().any(|each| is_same(each, name))
}

fn is_same(typed: &str, name: &str) -> bool {
    typed.trim().eq_ignore_ascii_case(name)
}
