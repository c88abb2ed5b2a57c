//! The names that version 0.1.0 released, for items that have other names now.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use crate::error::Result;
use crate::{
    AnalysisRequest, AnalysisUpdate, Club, GameCommand, GameConfig, Member, Play, Proof,
    ProofRequest, ReviewRequest, RoomView,
};

/// The old name of [`ProofRequest`].
#[deprecated(note = "use `ProofRequest`")]
pub type Claim = ProofRequest;

/// The old name of [`GameCommand`].
#[deprecated(note = "use `GameCommand`")]
pub type Order = GameCommand;

/// The old name of [`AnalysisRequest`].
#[deprecated(note = "use `AnalysisRequest`")]
pub type Question = AnalysisRequest;

/// The old name of [`AnalysisUpdate`].
#[deprecated(note = "use `AnalysisUpdate`")]
pub type Report = AnalysisUpdate;

/// The old name of [`ReviewRequest`].
#[deprecated(note = "use `ReviewRequest`")]
pub type Subject = ReviewRequest;

/// The old name of [`GameConfig`].
#[deprecated(note = "use `GameConfig`")]
pub type Terms = GameConfig;

impl Club {
    /// The old name of [`Club::command_against_engine`].
    #[deprecated(note = "use `command_against_engine`")]
    pub fn order_against_engine(self: &Arc<Self>, order: &GameCommand) -> Result<Play> {
        self.command_against_engine(order)
    }

    /// The old name of [`Club::command_against_friend`].
    #[deprecated(note = "use `command_against_friend`")]
    pub fn order_against_friend(&self, member: &Member, order: &GameCommand) -> Result<RoomView> {
        self.command_against_friend(member, order)
    }
}

impl ProofRequest {
    /// The old name of [`ProofRequest::solve`].
    #[deprecated(note = "use `solve`")]
    pub fn examine(&self) -> Result<Proof> {
        self.solve()
    }
}

// It was released as unwind safe. The locks of parking_lot only lack the marker.
impl UnwindSafe for Club {}
impl RefUnwindSafe for Club {}
