//! Several nets, each against each, at equal cost.

use std::sync::atomic::Ordering::Relaxed;

use anyhow::ensure;
use pawl_arena::{AnyNet, Duel, Referee, Seats, TimeControl};
use pawl_games::{Book, Game, GameKind};
use pawl_rating::{Encounter, Pentanomial};

use super::contestant::{Contestant, Pace, Seated};
use crate::runtime::interruption_flag;
use crate::settings::Settings;
use crate::terminal::{bars, phrases};

/// The terms of all its matches, which have the same openings.
pub(crate) struct RoundRobin {
    pub(crate) game: GameKind,
    pub(crate) pairs: u32,
    /// Those of a net of the usual cost. A clock replaces them.
    pub(crate) nodes: u64,
    pub(crate) clock: Option<TimeControl>,
    pub(crate) seed: u64,
    pub(crate) threads: usize,
}

impl RoundRobin {
    /// The nodes a move that cost `net` what the usual ones cost others.
    pub(crate) fn nodes_for(&self, net: &AnyNet) -> u64 {
        (self.nodes * 100).div_ceil(net.cost_percent().into())
    }

    /// Plays all the matches between `players`, who are names and nets.
    pub(crate) fn play(&self, players: &[(String, AnyNet)]) -> anyhow::Result<Vec<Encounter>> {
        let mut encounters = Vec::new();
        for (first, one) in players.iter().enumerate() {
            for (second, other) in players.iter().enumerate().take(first) {
                let result = match self.game {
                    GameKind::Chess => self.play_match([one, other], Contestant::seat_for_chess),
                    GameKind::Janggi => self.play_match([one, other], Contestant::seat_for_janggi),
                };
                encounters.push(Encounter { first, second, result: result? });
            }
        }
        Ok(encounters)
    }

    fn play_match<G: Game + 'static>(
        &self,
        [one, other]: [&(String, AnyNet); 2],
        seat: fn(&Contestant, Pace) -> anyhow::Result<Seated<G>>,
    ) -> anyhow::Result<Pentanomial> {
        let seated = |(name, net): &(String, AnyNet)| {
            let pace = self.clock.map_or(Pace::Nodes(self.nodes_for(net)), |_| Pace::Clock);
            seat(&Contestant::Pawl { name: name.clone(), net: net.clone() }, pace)
        };
        let mut boards = (0..self.threads.min(self.pairs as usize))
            .map(|_| Ok([seated(one)?, seated(other)?]))
            .collect::<anyhow::Result<Vec<_>>>()?;
        let cutoffs = Settings::usual(self.game)?.policy.games.conditions(self.nodes).into();
        let duel = Duel {
            pairs: self.pairs,
            sprt: None,
            seed: self.seed,
            book: Book::default(),
            referee: Referee { cutoffs, time_control: self.clock },
        };
        let title = format!("{} against {}", one.0, other.0);
        let mut bar = bars::Progress::new("playing the first pair");
        let seats = boards.iter_mut().map(|[a, b]| -> Seats<G> { [&mut **a, &mut **b] });
        let interrupted = interruption_flag();
        let result = duel.play(seats, interrupted, |_, result| {
            let share = result.pairs() as f64 / f64::from(self.pairs);
            bar.show(share, format!("{title}: {}", phrases::score(result)));
            anyhow::Ok(())
        })?;
        ensure!(!interrupted.load(Relaxed), "the matches were stopped; the nets are kept");
        Ok(result)
    }
}
