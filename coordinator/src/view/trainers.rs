//! The trainers, and why one cannot train.

use pawl_proto::v1;

use crate::core::{Core, Group, Lack};

pub(super) fn trainers(core: &Core) -> Vec<v1::Trainer> {
    let now = core.clock.now;
    let learner = core.training_due().map_or("", |due| &due.learner.name);
    let mut trainers = Vec::new();
    for trainer in core.candidates.trainers.connected(now) {
        let mut jobs = core.jobs.of(Group::Training);
        trainers.push(v1::Trainer {
            name: trainer.holder.name.clone(),
            version: trainer.declared.as_ref().map_or("", |its| version(&its.version)).to_owned(),
            training: jobs.any(|job| job.is_held_at(now) && job.is_leased_to(&trainer.holder)),
            notice: core.lack_of(trainer, learner).map(notice),
        });
    }
    trainers.sort_by(|one, other| one.name.cmp(&other.name));
    trainers
}

/// The only trainers that declare no version are those of the first release.
fn version(declared: &str) -> &str {
    if declared.is_empty() { "0.1.0" } else { declared }
}

fn notice(lack: Lack) -> String {
    match lack {
        Lack::Command(name) => format!("it has no command {name} under [trainers]"),
        Lack::Setting(name) => format!("its version of Pawl does not know the setting {name}"),
        Lack::NetFormat => "its version of Pawl cannot read the champion's net".into(),
    }
}
