//! The run as people and scripts see it. All the coordinator's English about a run is here, and
//! nothing here changes it.

mod activity;
mod advice;
mod events;
mod generations;
mod phrases;
mod queue;
mod refusals;
mod status;
mod test_results;
mod trainers;
mod workers;

#[cfg(test)]
pub(crate) use self::activity::activity;
pub(crate) use self::generations::{first_being_rated, generation_detail};
pub(crate) use self::queue::{test_detail, tests};
pub(crate) use self::status::{match_state, run_name, status};
pub(crate) use self::workers::notices;
