//! Games that are to be played: by whom, within what limits, and what for.

use std::ops::Range;

use pawl_proto::ids::{NetId, QueueId, TestId};
use pawl_proto::outside_net;
use pawl_proto::v1::{Conditions, GamesKind, Lineup, NetInfo};

/// A game takes about this many times its soft nodes: 130 moves, each half again past the limit.
pub(super) const SEARCHES_PER_GAME: f64 = 200.0;

/// A net, and what the run knows of it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Net {
    pub(crate) id: NetId,
    pub(crate) kind: String,
    pub(crate) generation: u32,
    /// The time that a node takes with it, in percent of the plain net's, or 0 if that is not known.
    pub(crate) cost_percent: u32,
    /// The version of its file's format, or 0 if that is 1.
    pub(crate) format: u32,
}

/// What games are played for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    SelfPlay,
    Selection,
    Verification,
    /// The champion against the parent of a generation whose promotion is in doubt.
    Reverification,
    Rating,
    /// A champion against the outside engine that anchors the ratings.
    Anchor,
    /// A test of the queue.
    Match,
}

/// Results are from the first player's view.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Players {
    pub(crate) first: Net,
    pub(crate) second: Net,
    /// Their outside engines, clock or unequal nodes, if they have any.
    pub(crate) setup: Option<Lineup>,
}

/// The games of one job.
#[derive(Debug, Clone)]
pub(crate) struct Games {
    pub(crate) kind: Kind,
    pub(crate) players: Players,
    pub(crate) limits: Conditions,
    /// The id of Pawl's engine that plays them. It is empty if only outside engines do.
    pub(crate) engine_id: String,
    /// Their test's number, or in self-play a number of their own. It seeds the openings.
    pub(crate) series: u64,
    /// The numbers of their openings within the series. A test plays each as a pair.
    pub(crate) openings: Range<u32>,
    /// The line of the book that the first opening of the series is.
    pub(crate) first_line: u32,
    /// Whether they are one pair, which is audited because a verdict waits for it.
    pub(crate) for_verdict: bool,
    /// Their place in a test of the queue, if they are of one.
    pub(crate) queued: Option<Queued>,
}

#[derive(Debug, Clone)]
pub(crate) struct Queued {
    /// An index into the test's pairings.
    pub(crate) pairing: usize,
    /// In a tune, the two players' values of each parameter.
    pub(crate) values: [Vec<f64>; 2],
}

/// Whether a build that declares `newest` as its newest net format reads `format`. In both, 0 stands for 1.
pub(super) fn reads_format(newest: u32, format: u32) -> bool {
    format <= newest.max(1)
}

impl Net {
    /// Whether only the outside engine reads it.
    pub(crate) fn is_outside(&self) -> bool {
        self.kind == outside_net::KIND
    }

    /// Whether a build reads it that declares `net_format` as its newest. One that declares none is too
    /// old for an outside trainer's nets.
    pub(crate) fn is_read_by(&self, net_format: u32) -> bool {
        reads_format(net_format, self.format) && (net_format > 0 || !self.is_outside())
    }
}

impl Kind {
    pub(crate) fn is_gate(self) -> bool {
        matches!(self, Self::Selection | Self::Verification)
    }

    /// Whether a verdict rests on these games.
    pub(crate) fn decides(self) -> bool {
        self.is_gate() || self == Self::Reverification
    }

    pub(super) fn of_stored(kind: GamesKind) -> Option<Self> {
        match kind {
            GamesKind::SelfPlay => Some(Self::SelfPlay),
            GamesKind::Selection => Some(Self::Selection),
            GamesKind::Verification => Some(Self::Verification),
            GamesKind::Reverification => Some(Self::Reverification),
            GamesKind::Rating => Some(Self::Rating),
            GamesKind::Anchor => Some(Self::Anchor),
            GamesKind::Exhibition => Some(Self::Match),
            GamesKind::Import | GamesKind::Unspecified => None,
        }
    }

    pub(super) fn stored(self) -> GamesKind {
        match self {
            Self::SelfPlay => GamesKind::SelfPlay,
            Self::Selection => GamesKind::Selection,
            Self::Verification => GamesKind::Verification,
            Self::Reverification => GamesKind::Reverification,
            Self::Rating => GamesKind::Rating,
            Self::Anchor => GamesKind::Anchor,
            Self::Match => GamesKind::Exhibition,
        }
    }
}

impl Players {
    /// Each one's outside engine, if it has one.
    pub(crate) fn engines(&self) -> [Option<&str>; 2] {
        self.setup.as_ref().map_or([None; 2], Lineup::engines)
    }

    pub(crate) fn have_pawls_engine(&self) -> bool {
        self.engines().contains(&None)
    }

    /// Games of an outside engine, or on a clock, come out differently each time.
    pub(crate) fn are_deterministic(&self) -> bool {
        self.setup.as_ref().is_none_or(Lineup::is_deterministic)
    }

    pub(super) fn have_clocks(&self) -> bool {
        self.setup.as_ref().is_some_and(|setup| !setup.time_control.is_empty())
    }

    /// The second player gets the nodes that cost what the first one's `nodes` do.
    pub(super) fn at_equal_cost(self, nodes: u64) -> Self {
        let cost = |net: &Net| match net.cost_percent {
            0 => 100,
            percent => u64::from(percent),
        };
        let second_nodes = (nodes * cost(&self.first)).div_ceil(cost(&self.second));
        if second_nodes == nodes {
            return self;
        }
        let setup = Lineup { second_nodes: Some(second_nodes), ..self.setup.unwrap_or_default() };
        Self { setup: Some(setup), ..self }
    }
}

impl Games {
    /// The test of the run that they are of. Self-play's series is the number of none.
    pub(crate) fn test(&self) -> Option<TestId> {
        (self.kind != Kind::Match).then_some(TestId(self.series))
    }

    /// The test of the queue that they are of.
    pub(crate) fn queued_test(&self) -> Option<QueueId> {
        self.queued.as_ref().map(|_| QueueId(self.series))
    }

    /// About how many nodes they take.
    pub(super) fn nodes(&self) -> f64 {
        let per_opening = if self.kind == Kind::SelfPlay { 1 } else { 2 };
        let games = per_opening * self.openings.len();
        games as f64 * SEARCHES_PER_GAME * self.limits.soft_nodes as f64
    }
}

impl From<NetInfo> for Net {
    fn from(NetInfo { id, kind, generation, cost_percent, format }: NetInfo) -> Self {
        Self { id: NetId(id), kind, generation, cost_percent, format }
    }
}

impl From<&Net> for NetInfo {
    fn from(net: &Net) -> Self {
        let Net { id, kind, generation, cost_percent, format } = net.clone();
        Self { id: id.0, kind, generation, cost_percent, format }
    }
}
