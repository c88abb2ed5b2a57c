//! What the solver reports.

use std::time::Duration;

/// What has been proved.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Verdict<M> {
    /// The attacker mates by force.
    Mate(Mate<M>),
    /// The attacker cannot mate, or not within [`Options::plies`](crate::Options::plies).
    NoMate,
    /// A limit was reached first.
    Unknown,
}

/// A forced mate.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mate<M> {
    /// At each turn the defender takes the move with the longest proven mate.
    pub line: Vec<M>,
    /// No defence lasts longer than this.
    pub plies: u16,
    /// Whether it is proven that no mate is quicker, if every drop is counted.
    pub is_shortest: bool,
}

/// A move that the attacker could make in place of the mating line's.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct OtherSolution<M> {
    /// How many plies of the mating line come before it.
    pub ply: usize,
    /// The move.
    pub mv: M,
    /// A mate whose line begins with the move, or [`Verdict::Unknown`].
    pub verdict: Verdict<M>,
}

/// The outcome of a search.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Solution<M> {
    /// The verdict on the position.
    pub verdict: Verdict<M>,
    /// The verdicts on up to [`Options::multi_pv`](crate::Options::multi_pv) − 1 other first moves,
    /// mates first. Their lines begin with them.
    pub others: Vec<(M, Verdict<M>)>,
    /// With [`Options::other_solutions`](crate::Options::other_solutions), the attacker's other moves
    /// along the mating line that mate or that are not settled.
    pub other_solutions: Vec<OtherSolution<M>>,
    /// The positions that it looked at.
    pub nodes: u64,
    /// How long it took.
    pub time: Duration,
}

/// How a search stands.
#[derive(Debug)]
#[non_exhaustive]
pub struct Progress<'a, M> {
    /// The positions that it has looked at.
    pub nodes: u64,
    /// How long it has run.
    pub time: Duration,
    /// How full the table is, in thousandths.
    pub hash_permille: usize,
    /// The proof and the disproof number.
    pub numbers: (u32, u32),
    /// The first move that it is working on.
    pub favourite: Option<M>,
    /// The best mate so far.
    pub mate: Option<&'a Mate<M>>,
}
