//! Training by a user's own command. The run's data is written to files for it, and what it writes is
//! the candidate.

use std::fmt::Display;

use pawl_data::{OutsideTrainer, OutsideTraining};
use pawl_games::Rng;
use pawl_proto::v1::{Checkpoint, ListArchiveRequest, ListBatchesRequest, TrainingJob};
use pawl_proto::{Link, LinkError, outside_net};
use tokio::runtime::Handle;
use tracing::info;

use crate::batches::Batches;
use crate::candidate::Candidate;
use crate::failure::Failure;
use crate::monitor::Monitor;
use crate::parameters::CHECKPOINT_VERSION;
use crate::replay::FETCHED_AT_ONCE;

/// One job for such a trainer.
pub(crate) struct OutsideJob {
    pub(crate) trainer: OutsideTrainer,
    pub(crate) job: TrainingJob,
    pub(crate) champion: Vec<u8>,
    /// The ids of the batches that it trains on.
    pub(crate) batches: Vec<String>,
    pub(crate) source: Batches,
    pub(crate) runtime: Handle,
    pub(crate) monitor: Monitor,
}

/// The archive's batches once `job` is to pass over those, and before that the buffer's.
pub(crate) async fn list_batches(link: &Link, job: &TrainingJob) -> Result<Vec<String>, LinkError> {
    let run = job.id.clone().unwrap_or_default().run;
    let Some(archive) = job.rehearsal else {
        return link
            .list_batches(ListBatchesRequest { run, batches: job.batches, newest: 0 })
            .await;
    };
    let request = ListArchiveRequest { run, batches: job.batches, positions: archive.positions };
    Ok(link.list_archive(request).await?.into_iter().map(|batch| batch.id).collect())
}

impl OutsideJob {
    /// Call this outside the runtime.
    pub(crate) fn train(mut self) -> Result<Candidate<Vec<u8>>, Failure> {
        self.source.keep_only(self.batches.iter());
        // A format of games is not shuffled further, so the batches are mixed.
        Rng::new(self.job.seed).shuffle(&mut self.batches);
        let (training, [train_positions, holdout_positions]) = self.write_data()?;
        let name = &self.job.trainer;
        info!("Running the trainer {name}; its output goes to {}", training.log().display());
        let trained = training.run(&|line| {
            self.monitor.begin(format!("{name}: {line}").trim_end_matches([':', ' ']), 0);
            self.monitor.renew().is_ok()
        });
        self.monitor.keep_output(training.output());
        Ok(Candidate {
            net: trained.map_err(|why| self.failure(why))?,
            checkpoint: Checkpoint {
                version: CHECKPOINT_VERSION,
                learner: outside_net::KIND.into(),
                ..Default::default()
            },
            train_positions: train_positions as usize,
            holdout_positions: holdout_positions as usize,
        })
    }

    fn write_data(&self) -> Result<(OutsideTraining, [u64; 2]), Failure> {
        let TrainingJob { id, generation, seed, .. } = &self.job;
        let run = &id.clone().unwrap_or_default().run;
        let prepared = self.trainer.prepare(run, *generation, *seed, &self.champion);
        let mut data = prepared.map_err(|why| self.failure(why))?;
        self.monitor.begin("writing the trainer's data", self.batches.len());
        for ids in self.batches.chunks(FETCHED_AT_ONCE) {
            let fetching = self.monitor.stop.run_until_cancelled(self.source.fetch(ids));
            let fetched = self.runtime.block_on(fetching).ok_or(Failure::Cancelled)?;
            for file in fetched.map_err(|why| self.failure(why))? {
                data.add(&file.batch).map_err(|why| self.failure(why))?;
                self.monitor.advance()?;
            }
        }
        self.monitor.begin("shuffling the trainer's data", 0);
        let positions = data.positions;
        let training = data.finish(&|| self.monitor.renew().is_ok());
        Ok((training.map_err(|why| self.failure(why))?, positions))
    }

    fn failure(&self, why: impl Display) -> Failure {
        Failure::Outside { name: self.job.trainer.clone(), why: format!("{why:#}") }
    }
}
