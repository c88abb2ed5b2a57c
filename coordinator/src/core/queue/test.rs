//! A test of the queue: its spec, the pairs of each two of its players, and who has played them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use pawl_games::{GameKind, Rng};
use pawl_proto::ids::{NetId, QueueId, WorkerName};
use pawl_proto::v1::{Conditions, Lineup, TestPlayer, TestPoint, TestSetup, TestSpec};
use pawl_rating::{Decision, Pentanomial};

use super::history::History;
use super::pace::Pace;
use super::pairing::Pairing;
use super::tune;
use super::worker::Contribution;
use crate::core::games::{Games, Kind, Net, Players, Queued};

/// A worker's clocks are within these percentages of the given ones, whatever speed it reports.
const LEAST_CLOCK_PERCENT: u64 = 10;
const MOST_CLOCK_PERCENT: u64 = 1000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum State {
    Open,
    Paused,
    Finished(Decision),
    Stopped,
    Failed(String),
}

pub(crate) struct QueuedTest {
    pub(crate) id: QueueId,
    /// What workers know it by. Unlike the id, it differs between folders.
    pub(crate) key: u64,
    pub(crate) spec: TestSpec,
    pub(crate) game: GameKind,
    /// For one node a move.
    pub(crate) limits: Conditions,
    pub(crate) state: State,
    pub(crate) pairings: Vec<Pairing>,
    pub(crate) workers: BTreeMap<WorkerName, Contribution>,
    pub(crate) history: History,
    pub(crate) pace: Pace,
    /// The run that has its open jobs.
    pub(crate) run: String,
    /// The id of Pawl's engine, once that has played in it.
    pub(crate) engine_id: String,
    /// How many jobs it has had results of.
    pub(crate) jobs: u64,
    /// In seconds since 1970.
    pub(crate) added: u64,
    pub(crate) ended: Option<u64>,
    /// The test that it repeats or whose passing began it, and the one that its own passing began.
    pub(crate) follows: Option<QueueId>,
    pub(crate) next: Option<QueueId>,
    /// Whether it came from `StartMatch`, and has not been closed.
    pub(crate) is_watched: bool,
    /// The workers whose records are out of date.
    pub(super) changed: BTreeSet<WorkerName>,
}

impl QueuedTest {
    pub(crate) fn new(id: QueueId, spec: TestSpec, game: GameKind, limits: Conditions) -> Self {
        let pairing = |players| Pairing { players, ..Pairing::default() };
        Self {
            id,
            key: 0,
            pairings: spec.pairings().into_iter().map(pairing).collect(),
            spec,
            game,
            limits,
            state: State::Open,
            workers: BTreeMap::new(),
            history: History::default(),
            pace: Pace::default(),
            run: String::new(),
            engine_id: String::new(),
            jobs: 0,
            added: 0,
            ended: None,
            follows: None,
            next: None,
            is_watched: false,
            changed: BTreeSet::new(),
        }
    }

    pub(crate) fn is_open(&self) -> bool {
        matches!(self.state, State::Open | State::Paused)
    }

    pub(crate) fn has_begun(&self) -> bool {
        self.pairings.iter().any(|pairing| pairing.issued > 0)
    }

    pub(crate) fn has_pawls_engine(&self) -> bool {
        self.spec.players.iter().any(|player| player.engine.is_empty())
    }

    pub(crate) fn has_clocks(&self) -> bool {
        self.spec.players.iter().any(|player| !player.time_control.is_empty())
    }

    /// Whether every worker would play the same games.
    pub(crate) fn is_deterministic(&self) -> bool {
        let is_pawls = |player: &TestPlayer| player.engine.is_empty();
        self.spec.datagen.is_none()
            && self.spec.players.iter().all(is_pawls)
            && !self.has_clocks()
            && self.spec.syzygy_pieces == 0
    }

    /// The pairs that count, each from its first player's view.
    pub(crate) fn result(&self) -> Pentanomial {
        self.pairings.iter().map(|pairing| pairing.counted).sum()
    }

    /// The part of `worker`, which is stored when the test next is.
    pub(crate) fn contribution(&mut self, worker: &WorkerName) -> &mut Contribution {
        self.changed.insert(worker.clone());
        self.workers.entry(worker.clone()).or_default()
    }

    /// The pairing that is furthest behind, unless all their pairs have been issued.
    pub(crate) fn next_pairing(&self) -> Option<usize> {
        if let Some(share) = self.share_generated() {
            return (share < 1.0).then_some(0);
        }
        let pairings = self.pairings.iter().map(Pairing::taken).enumerate();
        let (place, taken) = pairings.min_by_key(|&(_, taken)| taken)?;
        (taken < self.spec.max_pairs).then_some(place)
    }

    /// Up to `most` pairs of a pairing that no job has had.
    pub(crate) fn issue(&mut self, place: usize, most: u32) -> Games {
        let pairing = &mut self.pairings[place];
        let pairs = match self.spec.datagen {
            Some(_) => pairing.issue_unawaited(most),
            None => pairing.issue(most.min(self.spec.max_pairs - pairing.taken())),
        };
        self.games(place, pairs)
    }

    pub(crate) fn games(&self, pairing: usize, pairs: Range<u32>) -> Games {
        let [first, second] = self.players(pairing);
        let net = |player: &TestPlayer| Net { id: NetId(player.net.clone()), ..Net::default() };
        let nodes = first.nodes.max(1);
        let setup = Lineup {
            first_engine: first.engine.clone(),
            second_engine: second.engine.clone(),
            second_nodes: Some(second.nodes).filter(|&its| its != first.nodes),
            time_control: first.time_control.clone().max(second.time_control.clone()),
        };
        let setup = Some(setup).filter(|setup| *setup != Lineup::default());
        let hard_nodes = nodes.saturating_mul(self.limits.hard_nodes);
        Games {
            kind: Kind::Match,
            players: Players { first: net(first), second: net(second), setup },
            limits: Conditions { soft_nodes: nodes, hard_nodes, ..self.limits },
            engine_id: self.engine_id.clone(),
            series: self.id.0,
            first_line: self.spec.seed() as u32 / 2,
            for_verdict: false,
            queued: Some(Queued { pairing, values: tune::perturbed(&self.spec, pairs.start) }),
            openings: pairs,
        }
    }

    /// All that `worker` needs to know beyond the games themselves, which begin with opening `first`.
    pub(crate) fn setup(&self, queued: &Queued, first: u32, worker: &str) -> TestSetup {
        let mut players = self.players(queued.pairing).map(TestPlayer::clone);
        for (player, values) in players.iter_mut().zip(&queued.values) {
            let names = self.spec.params.iter().map(|tuned| tuned.name.clone());
            // Adding zero turns -0 into 0.
            player.options.extend(names.zip(values.iter().map(|value| (value + 0.0).to_string())));
        }
        let labels = TestPlayer::labels(&self.spec.players);
        for (player, place) in players.iter_mut().zip(self.pairings[queued.pairing].players) {
            player.name.clone_from(&labels[place]);
        }
        TestSetup {
            test: self.id.0,
            key: self.key,
            players: players.into(),
            clock_percent: self.clock_percent(worker),
            syzygy_pieces: self.spec.syzygy_pieces,
            time_margin_millis: self.spec.time_margin_millis,
            datagen: self.spec.datagen,
            genfens_seed: self
                .spec
                .datagen
                .map_or(0, |_| Rng::mix([self.spec.seed(), first.into()])),
        }
    }

    /// A slower worker gets more time, so that all search about as many nodes.
    pub(crate) fn clock_percent(&self, worker: &str) -> u32 {
        let speed = self.workers.get(worker).map_or(0, |its| its.nodes_per_second);
        let percent = self.spec.reference_nps.saturating_mul(100).checked_div(speed);
        let percent = percent.filter(|_| !self.spec.unscaled_clocks).unwrap_or(100);
        percent.clamp(LEAST_CLOCK_PERCENT, MOST_CLOCK_PERCENT) as u32
    }

    /// The first speed that is noted is the reference, unless the user has given one.
    pub(crate) fn note_speed(&mut self, worker: &WorkerName, nodes_per_second: u64) {
        self.contribution(worker).nodes_per_second = nodes_per_second;
        if self.spec.reference_nps == 0 {
            self.spec.reference_nps = nodes_per_second;
        }
    }

    /// Takes the results of consecutive pairs of a pairing.
    pub(crate) fn record(
        &mut self,
        pairing: usize,
        first_pair: u32,
        half_points: &[u8],
        worker: &WorkerName,
    ) {
        for (number, &pair) in (first_pair..).zip(half_points) {
            self.pairings[pairing].record(number, pair, worker);
        }
        tune::update(&mut self.spec, first_pair, half_points);
    }

    /// Takes over the number of pairs that a match of an older version had issued.
    pub(crate) fn skip_to(&mut self, issued: u32) {
        self.pairings[0].issued = issued;
    }

    /// Counts the pairs that are due at the time `date`, and gives the decision if they bring one.
    pub(crate) fn count(&mut self, date: u64) -> Option<Decision> {
        if let Some(share) = self.share_generated() {
            return (share >= 1.0).then_some(Decision::Inconclusive);
        }
        let rule = self.spec.rule();
        let mut decisions = Vec::new();
        for place in 0..self.pairings.len() {
            let mut decision = rule.decide(&self.pairings[place].counted);
            while decision.is_none()
                && let Some((score, worker)) = self.pairings[place].count_one()
            {
                self.contribution(&worker).results.entry(place).or_default().add(score);
                decision = rule.decide(&self.pairings[place].counted);
            }
            decisions.push(decision);
        }
        let decision = decisions.into_iter().reduce(Option::and).flatten();
        if decision.is_some() || self.history.is_due(self.result().pairs()) {
            self.add_point(date);
        }
        decision
    }

    /// Forgets the results that `worker` gave, and says how many pairs they were.
    pub(crate) fn strike(&mut self, worker: &WorkerName, date: u64) -> u64 {
        let jobs = self.jobs;
        let contribution = self.contribution(worker);
        let results = std::mem::take(&mut contribution.results);
        let games = std::mem::take(&mut contribution.generated).games;
        contribution.dropped_before = jobs;
        contribution.time_losses = 0;
        contribution.crashes = 0;
        let strike = |(place, pairing): (usize, &mut Pairing)| {
            pairing.strike(worker, results.get(&place).copied().unwrap_or_default())
        };
        let pairs: u64 = self.pairings.iter_mut().enumerate().map(strike).sum();
        self.add_point(date);
        pairs + games.div_ceil(2)
    }

    fn add_point(&mut self, time: u64) {
        let result = self.result();
        let llr = self.spec.rule().llr(&result);
        let values = self.spec.params.iter().map(|tuned| tuned.value as f32).collect();
        self.history.add(TestPoint { pairs: result.pairs(), time, llr, values });
    }

    fn players(&self, pairing: usize) -> [&TestPlayer; 2] {
        self.pairings[pairing].players.map(|place| &self.spec.players[place])
    }
}
