//! A gauntlet's rating, as a run keeps it.

use pawl_arena::{Gauntlet, Opponent};
use pawl_proto::v1::Measurement;

/// The record of `gauntlet`, whose player is `generation`. There is none before its first pair.
pub fn measurement(gauntlet: &Gauntlet, generation: u32) -> Option<Measurement> {
    let rating = gauntlet.rating()?;
    let named = |opponent: &Opponent| format!("{} ({:.0})", opponent.engine, opponent.rating);
    let engine = match gauntlet.levels() {
        Some(levels) => levels.engine.clone(),
        None => gauntlet.opponents().iter().map(named).collect::<Vec<_>>().join(", "),
    };
    Some(Measurement {
        generation,
        rating: rating.elo,
        margin: rating.margin,
        engine,
        time_control: gauntlet.config().time_control.to_string(),
        games: 2 * gauntlet.pairs(),
        scale: gauntlet.levels().map_or("rated_engines", |_| "uci_elo").into(),
        caveat: gauntlet.caveat(),
        ..Measurement::default()
    })
}
