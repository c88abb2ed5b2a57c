//! What becomes of the verdicts and ratings that rested on a worker, once it is quarantined.
//!
//! A promotion in doubt claims that a net beat its parent. So the champion must beat the parent of each
//! such ancestor, the newest first, and the run is rolled back to the first that it cannot beat.

use std::collections::BTreeSet;

use pawl_proto::counted;
use pawl_proto::v1::{GamesKind, StoredGeneration, StoredRatingMatch};

use super::{Core, Match};

/// A sentence lists no more generations than this.
const MAX_LISTED: usize = 10;

impl Core {
    pub(super) fn doubt_verdicts_of(&mut self, name: &str) {
        let Some(worker) = self.roster.get(name).cloned() else { return };
        let may_be_unrecorded = !worker.is_traced && worker.games > 0;
        let rests_on_it = |players: &[u32]| {
            players.contains(&worker.number) || players.is_empty() && may_be_unrecorded
        };
        let mut doubted = Vec::new();
        for number in 1..self.next_generation() {
            let generation = &self.generations[number as usize - 1];
            let is_played = !generation.selection.is_empty();
            if is_played && rests_on_it(&generation.players) {
                doubted.push(number);
                self.change_generation(number, |generation| {
                    generation.convicted.retain(|other| other != name);
                    generation.convicted.push(name.to_owned());
                    generation.reverified = None;
                });
            }
            self.rate_again(number, |played| rests_on_it(&played.players));
        }
        if !doubted.is_empty() {
            self.note_event(format!("{}, because of the quarantine of {name}", in_doubt(&doubted)));
        }
        self.verify_champion_again();
    }

    /// Opens the match that the champion owes, if any, and closes any other of that kind.
    pub(super) fn verify_champion_again(&mut self) {
        let opponent = self.promotion_to_verify().and_then(|due| self.champion_of(due.parent));
        let players = opponent.map(|opponent| [self.champion.clone(), opponent]);
        let open = self.matches.values().find(|open| open.kind == GamesKind::Reverification);
        if let Some(open) = open {
            if players == Some([open.first.clone(), open.second.clone()]) {
                return;
            }
            self.close_match(open.number);
        }
        if let Some(players) = players {
            self.open_match(GamesKind::Reverification, players);
        }
    }

    pub(super) fn end_reverification(&mut self, ended: &Match, has_won: bool) {
        let Some(number) = self.promotion_to_verify().map(|due| due.number) else { return };
        self.change_generation(number, |generation| {
            generation.reverified = Some(has_won);
            generation.players = ended.players().into_iter().collect();
        });
        let result = ended.result();
        self.note_event(format!(
            "Generation {} {} its new verification against generation {} ({:.1}% of {})",
            ended.first.generation,
            if has_won { "has won" } else { "has failed" },
            ended.second.generation,
            100.0 * result.score(),
            counted(result.pairs(), "pair")
        ));
        match has_won {
            true => self.verify_champion_again(),
            false => self.roll_back(ended.second.clone()),
        }
    }

    /// It is told until the champion is cleared, and is newer than every verdict in doubt.
    pub(super) fn describe_doubt(&self) -> Option<String> {
        let doubted: Vec<_> = self.generations.iter().filter(|each| is_in_doubt(each)).collect();
        let newest = doubted.last()?.number;
        let champion = self.champion.generation;
        let remedy = match self.promotion_to_verify() {
            Some(due) => {
                format!("The champion is being verified again, against generation {}.", due.parent)
            }
            None if newest >= champion => {
                "`pawl submit gen:N` sends one of them through the gates again.".to_owned()
            }
            None => return None,
        };
        let numbers: Vec<_> = doubted.iter().map(|generation| generation.number).collect();
        let convicted: BTreeSet<_> = doubted.iter().flat_map(|each| &each.convicted).collect();
        let convicted: Vec<_> = convicted.into_iter().take(MAX_LISTED).cloned().collect();
        Some(format!(
            "{}, because of the quarantine of {}. {remedy}",
            in_doubt(&numbers),
            convicted.join(" and ")
        ))
    }

    /// The newest promotion in doubt that the champion descends from, and that has not been tried again.
    fn promotion_to_verify(&self) -> Option<&StoredGeneration> {
        let indices = self.lineage().into_iter().filter_map(|net| net.generation.checked_sub(1));
        let mut promotions = indices.map(|index| &self.generations[index as usize]);
        promotions.find(|promotion| is_in_doubt(promotion) && promotion.reverified.is_none())
    }

    /// Has the `unwanted` rating matches of generation `number` played again. Each stands until then.
    fn rate_again(&mut self, number: u32, unwanted: impl Fn(&StoredRatingMatch) -> bool) {
        let played = &self.generations[number as usize - 1].rating_matches;
        let opponents = played.iter().filter(|played| unwanted(played)).map(|m| m.opponent);
        for opponent in opponents.collect::<Vec<_>>() {
            if !self.is_being_rated(number, opponent)
                && let Some(players) = self.champion_of(number).zip(self.champion_of(opponent))
            {
                self.open_match(GamesKind::Rating, players.into());
            }
        }
    }

    pub(super) fn is_being_rated(&self, number: u32, opponent: u32) -> bool {
        let mut rating = self.matches.values().filter(|open| open.kind == GamesKind::Rating);
        rating.any(|open| open.first.generation == number && open.second.generation == opponent)
    }
}

pub(super) fn is_in_doubt(generation: &StoredGeneration) -> bool {
    !generation.convicted.is_empty() && generation.reverified != Some(true)
}

/// What a conviction adds to the reason for a verdict.
pub(super) fn doubt_of(generation: &StoredGeneration) -> String {
    if generation.convicted.is_empty() {
        return String::new();
    }
    let cause = format!("the quarantine of {}", generation.convicted.join(" and "));
    match generation.reverified {
        None => format!("; {cause} has put that in doubt"),
        Some(true) => format!("; {cause} put that in doubt, and a new verification confirmed it"),
        Some(false) => format!("; {cause} put that in doubt, and a new verification failed"),
    }
}

/// Such as `The verdicts on generations 3 and 4 are in doubt`.
fn in_doubt(numbers: &[u32]) -> String {
    let listed: Vec<_> = numbers.iter().map(u32::to_string).collect();
    match &listed[..] {
        [only] => format!("The verdict on generation {only} is in doubt"),
        [others @ .., last] if others.len() < MAX_LISTED => {
            format!("The verdicts on generations {} and {last} are in doubt", others.join(", "))
        }
        _ => format!("The verdicts on {} generations are in doubt", numbers.len()),
    }
}
