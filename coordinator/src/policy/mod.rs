//! The settings that the coordinator decides by.

mod derived;
mod learner;
mod sections;

pub(crate) use derived::growth;
pub use learner::Learner;
pub use sections::{
    Audit, Buffer, Disk, Games, Gates, Jobs, NONE, Others, Outside, Plateau, Policy, Rating,
    SelfPlay,
};
