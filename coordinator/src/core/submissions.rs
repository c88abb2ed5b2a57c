//! Nets from elsewhere. They wait for the candidate in flight, and then meet the same gates.

use pawl_proto::v1::{NetInfo, StoredCandidate};

use super::{Core, Refusal};

const MAX_WAITING: usize = 100;

impl Core {
    /// Gives the number that the net's generation is expected to have.
    pub(crate) fn submit(&mut self, net: NetInfo, name: String) -> Result<u32, Refusal> {
        if net.id == self.champion.id {
            return Err(Refusal::AlreadyChampion(self.champion.generation));
        }
        let is_this =
            |other: &StoredCandidate| other.net.as_ref().is_some_and(|other| other.id == net.id);
        if self.run.candidate.as_ref().is_some_and(is_this) {
            return Ok(self.next_generation());
        }
        let place =
            self.run.submissions.iter().position(is_this).unwrap_or(self.run.submissions.len());
        if place == MAX_WAITING {
            return Err(Refusal::Unmet(format!("{MAX_WAITING} nets already wait for the gates")));
        }
        if place == self.run.submissions.len() {
            self.note_event(format!("{name} is submitted as a candidate"));
            let (net, submitted) = (Some(net), Some(name));
            self.run.submissions.push(StoredCandidate {
                net,
                submitted,
                ..StoredCandidate::default()
            });
        }
        Ok(self.next_generation() + u32::from(self.has_candidate_in_flight()) + place as u32)
    }

    /// Lets the first net that waits meet the gates, if they are free.
    pub(super) fn admit_submission(&mut self) {
        if !self.run.submissions.is_empty()
            && !self.has_candidate_in_flight()
            && !self.is_finishing()
        {
            self.withdraw_training();
            let candidate = self.run.submissions.remove(0);
            self.open_gates(candidate);
        }
    }

    fn has_candidate_in_flight(&self) -> bool {
        self.run.candidate.is_some()
            || self.training_job().is_some_and(|(job, _)| job.is_held_at(self.now))
    }
}
