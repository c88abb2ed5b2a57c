//! Choosing a chess learner by its name.

use crate::candidate::Candidate;
use crate::failure::Failure;
use crate::input::TrainingInput;
use crate::{nnue, texel};

/// Trains on the threads of the rayon pool that this is called in.
pub(crate) fn learn(
    input: TrainingInput,
    learner: &str,
    recipe: &str,
) -> Result<Candidate<Vec<u8>>, Failure> {
    let Candidate { net, checkpoint, train_positions, holdout_positions } = match learner {
        texel::NAME => texel::learn(input, &serde_json::from_str(recipe)?)?,
        nnue::NAME => nnue::learn(input, &serde_json::from_str(recipe)?)?,
        _ => return Err(Failure::Learner(learner.to_owned())),
    };
    Ok(Candidate { net: net.to_bytes(), checkpoint, train_positions, holdout_positions })
}
