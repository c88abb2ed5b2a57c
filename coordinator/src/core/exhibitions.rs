//! Matches that decide nothing: each champion against the anchor, and those that the admin asks for.

use std::time::Duration;

use pawl_proto::v1::{
    Conditions, GamesKind, Lineup, MatchState, Measurement, NetInfo, StartMatchRequest,
};
use pawl_proto::{counted, thousands};

use super::{Core, Match, Refusal};

const MAX_PAIRS: u32 = 20_000;
/// An exhibition that nobody has asked about for this long is closed.
const PATIENCE: Duration = Duration::from_secs(600);
/// The length at which a game that is not adjudicated is a draw.
const MAX_PLIES: u32 = 2000;

impl Core {
    /// Has the champion meet the anchor, unless it has. An earlier one that is still waiting to is left out.
    pub(super) fn anchor_champion(&mut self) {
        let outside = self.terms.policy.outside.clone();
        let lineup = outside.anchor().map(|anchor| Lineup {
            second_engine: anchor.to_owned(),
            second_nodes: Some(outside.anchor_nodes),
            time_control: outside.anchor_clock().unwrap_or_default().to_owned(),
            ..self.lineup_for([&self.champion; 2]).unwrap_or_default()
        });
        let describe = |lineup: &Lineup| {
            let Lineup { first_engine, second_engine, time_control, .. } = lineup;
            format!(
                "{} {first_engine} {second_engine} {} {time_control}",
                self.champion.id, outside.anchor_nodes
            )
        };
        let anchored = lineup.as_ref().map_or(String::new(), describe);
        if std::mem::replace(&mut self.run.anchored, anchored) == self.run.anchored {
            return;
        }
        let is_outdated = |open: &&Match| {
            open.kind == GamesKind::Anchor && !(open.has_begun() && open.lineup == lineup)
        };
        for number in
            self.matches.values().filter(is_outdated).map(|open| open.number).collect::<Vec<_>>()
        {
            self.close_match(number);
        }
        if lineup.is_some() {
            let open =
                self.new_match(GamesKind::Anchor, [self.champion.clone(), NetInfo::default()]);
            self.add_match(Match { lineup, ..open });
        }
    }

    pub(super) fn rate_by_anchor(&mut self, ended: &Match) {
        let (lineup, estimate) =
            (ended.lineup.clone().unwrap_or_default(), ended.result().estimate());
        let (name, anchor_elo) = (&lineup.second_engine, self.terms.policy.outside.anchor_elo);
        let copy = self.run.engines.get(name).and_then(|engine| engine.copy.as_ref());
        let engine = copy.map_or(name.clone(), |copy| copy.identity.clone());
        let time_control = match lineup.time_control.as_str() {
            "" => {
                let [ours, its] =
                    [ended.conditions.soft_nodes, lineup.second_nodes()].map(thousands);
                format!("{ours} nodes against its {its}")
            }
            clock => clock.to_owned(),
        };
        let generation = ended.first.generation;
        let is_lopsided = !(0.05..=0.95).contains(&ended.result().score());
        let doubt = if is_lopsided { " (too lopsided to trust)" } else { "" };
        self.note_event(format!(
            "Generation {generation} is {:+.0} ±{:.0} Elo against {engine}, at {time_control}{doubt}",
            estimate.elo, estimate.margin
        ));
        let caveat = match is_lopsided {
            true => Some("the match was too lopsided to measure; change the anchor's strength"),
            false => (anchor_elo == 0.0)
                .then_some("it is relative to the anchor, since outside.anchor_elo is 0"),
        };
        self.keep_measurement(Measurement {
            generation,
            rating: anchor_elo + estimate.elo,
            margin: estimate.margin,
            engine,
            time_control,
            games: 2 * ended.result().pairs() as u32,
            caveat: caveat.map(str::to_owned),
            time: 0,
        });
    }

    /// Gives the match's number.
    pub(crate) fn start_exhibition(&mut self, request: StartMatchRequest) -> Result<u64, Refusal> {
        let StartMatchRequest { first, second, lineup, nodes, adjudicate, exhibition, .. } =
            request;
        let lineup = lineup.filter(|lineup| *lineup != Lineup::default());
        if !exhibition.as_ref().is_some_and(|terms| (1..=MAX_PAIRS).contains(&terms.pairs))
            || nodes == 0
        {
            let most = thousands(MAX_PAIRS.into());
            return Err(Refusal::Unmet(format!(
                "a match on the cluster has from 1 to {most} pairs, and nodes"
            )));
        }
        let usual = self.terms.policy.games.conditions(nodes);
        let played_out = Conditions { max_plies: MAX_PLIES, win_score: 0, draw_plies: 0, ..usual };
        let nets = [first, second].map(|id| NetInfo { id, ..NetInfo::default() });
        let open = self.new_match(GamesKind::Exhibition, nets);
        let conditions = if adjudicate { usual } else { played_out };
        let open = Match { conditions, lineup, exhibition, watched: self.now, ..open };
        match self.lack_for(&open.games(0..0)) {
            Some(lack) => Err(Refusal::Unmet(lack)),
            None => Ok(self.add_match(open)),
        }
    }

    /// All but its batches, the last of which is before `next_batch`.
    pub(crate) fn exhibition(&self, number: u64) -> Result<MatchState, Refusal> {
        let open = self.matches.get(&number).filter(|open| open.exhibition.is_some());
        let open = open.ok_or(Refusal::UnknownMatch(number))?;
        let hindrance = match self.lack_for(&open.games(0..0)) {
            _ if self.is_paused() => Some("the run is paused".to_owned()),
            _ if self.roster.connected(self.lately()).next().is_none() => {
                Some("no worker is connected".to_owned())
            }
            lack => lack,
        };
        Ok(MatchState {
            pentanomial: open.result().0.to_vec(),
            ended: open.ended,
            batches: Vec::new(),
            next_batch: self.run.batches,
            hindrance,
        })
    }

    pub(crate) fn note_watcher(&mut self, number: u64) {
        self.matches.entry(number).and_modify(|open| open.watched = self.now);
    }

    /// Or a command that was killed would keep the workers from self-play for days.
    pub(super) fn close_unwatched_exhibitions(&mut self) {
        let is_unwatched =
            |open: &&Match| open.exhibition.is_some() && self.now > open.watched + PATIENCE;
        for number in
            self.matches.values().filter(is_unwatched).map(|open| open.number).collect::<Vec<_>>()
        {
            if let Some(unfinished) = self.close_match(number).filter(|open| !open.ended) {
                self.note_event(format!(
                    "{}, and is called off, since nobody follows it",
                    standing(&unfinished)
                ));
            }
        }
    }

    pub(crate) fn close_exhibition(&mut self, number: u64) -> Result<(), Refusal> {
        self.exhibition(number).map(|_| drop(self.close_match(number)))
    }

    /// It stays until whoever asked for it has read it.
    pub(super) fn end_exhibition(&mut self, mut ended: Match) {
        if !std::mem::replace(&mut ended.ended, true) {
            self.note_event(standing(&ended));
        }
        self.add_match(ended);
    }

    pub(crate) fn next_batch(&self) -> u64 {
        self.run.batches
    }
}

fn standing(exhibition: &Match) -> String {
    let (result, title) =
        (exhibition.result(), exhibition.exhibition.clone().unwrap_or_default().title);
    let estimate = result.estimate();
    format!(
        "{title} stands at {:+.0} ±{:.0} Elo after {}",
        estimate.elo,
        estimate.margin,
        counted(result.pairs(), "pair")
    )
}
