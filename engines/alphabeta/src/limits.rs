//! When a search ends.

/// The limits of one search. It ends at the first that it meets; the default has none.
#[derive(Debug, Clone, Default)]
pub struct Limits {
    /// The last iteration, in plies.
    pub depth: Option<u32>,
    /// No new iteration starts after this many nodes.
    pub soft_nodes: Option<u64>,
    /// The search stops at this many nodes, wherever it is.
    pub hard_nodes: Option<u64>,
}

impl Limits {
    /// Search to `depth` plies.
    pub fn depth(depth: u32) -> Self {
        Self { depth: Some(depth), ..Self::default() }
    }

    /// Finish the iteration that passes `soft` nodes, unless that takes until `hard`.
    pub fn nodes(soft: u64, hard: u64) -> Self {
        Self { soft_nodes: Some(soft), hard_nodes: Some(hard), ..Self::default() }
    }
}
