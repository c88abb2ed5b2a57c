//! Nets from elsewhere, which meet the gates before any more are trained.

use pawl_proto::v1::NetInfo;

use crate::core::candidates::Place;
use crate::core::events::Event;
use crate::core::games::Net;
use crate::core::refusal::Refusal;
use crate::core::state::Core;

impl Core {
    /// Queues a net, and gives the number that its generation is expected to have.
    pub(crate) fn submit(&mut self, net: NetInfo, name: String) -> Result<u32, Refusal> {
        let net = Net::from(net);
        let champion = self.candidates.champion();
        if net.id == champion.id {
            return Err(Refusal::AlreadyChampion(champion.generation));
        }
        if let Some(same) = self.candidates.at_gates().iter().find(|it| it.net.id == net.id) {
            return Ok(same.net.generation);
        }
        let place = match self.candidates.submit(net, &name)? {
            Place::Known(place) => place,
            Place::New(place) => {
                self.announce(Event::Submitted { name });
                place
            }
        };
        let ahead = if self.has_room_for_a_candidate() { 0 } else { self.count_held_trainings() };
        Ok(self.candidates.next_number() + ahead + place as u32)
    }

    /// Lets the first net that waits meet the gates, if there is room. It takes the place of the
    /// trainings that nobody is at.
    pub(super) fn admit_submission(&mut self) {
        if !self.candidates.submissions().is_empty()
            && self.has_room_for_a_candidate()
            && let Some(candidate) = self.candidates.next_submission()
        {
            let now = self.clock.now;
            self.jobs.withdraw(
                |job| job.training().is_some() && !job.is_held_at(now),
                &mut self.journal,
            );
            self.open_gates(candidate);
        }
    }
}
