//! Every command that the admin can give.

use std::sync::Arc;

use pawl_games::chess::Chess;
use pawl_games::{Book, Opening, Purpose, Rng};
use pawl_proto::v1::{
    Exhibition, Lineup, Measurement, NetInfo, Scorer, StartMatchRequest, TestAction, TestChange,
    TestSpec,
};

use super::super::queue::{SPRT, from_git, net, spec};
use super::super::world::{holder, strength};
use super::messages::OUTSIDE_ENGINES;
use super::{COMMANDS, Message, Schedule, Seen, WORKERS};
use crate::core::BatchSummary;
use crate::policy::NONE;

impl Schedule {
    /// Like the actor, it first writes all that came before.
    pub(super) fn give_command(&mut self, seed: u64) {
        self.world.commit();
        let mut rng = Rng::new(seed);
        let command = COMMANDS[rng.below(COMMANDS.len())];
        let worker = holder(rng.below(WORKERS as usize) as u64).name;
        let part = |rng: &mut Rng| BatchSummary {
            digest: format!("part {}", rng.below(3)),
            file: Some((format!("import {seed}"), 10)),
            positions: 400,
            ..BatchSummary::default()
        };
        let core = &mut self.world.core;
        let is_obeyed = match command {
            "import" => core.accept_import(part(&mut rng)),
            "import to score" => {
                let scorer = Scorer { net: "scorer".into(), nodes: 10 + rng.below(2) as u64 };
                core.accept_unscored(part(&mut rng), 500, scorer, 1)
            }
            "import of a lost part" => {
                let part = part(&mut rng);
                core.imported_file(&part.digest).is_some_and(|file| {
                    core.forget_import(&part.digest, &file);
                    assert!(core.accept_import(part), "a lost part is refused");
                    true
                })
            }
            "submit" => {
                let elo = strength(&core.candidates.champion().id) + [-400.0, 300.0][rng.below(2)];
                let id = format!("net {seed} rated {elo}");
                let net =
                    NetInfo { id, kind: "nnue".into(), cost_percent: 120, ..NetInfo::default() };
                core.submit(net, "mine".into()).is_ok()
            }
            "start a match" => {
                let rival =
                    Lineup { second_engine: OUTSIDE_ENGINES[1].into(), ..Lineup::default() };
                core.start_match(
                    StartMatchRequest {
                        first: "a rated 100".into(),
                        second: "b rated 0".into(),
                        lineup: (rng.below(2) == 0).then_some(rival),
                        nodes: 1000,
                        exhibition: Some(Exhibition { pairs: 4, ..Exhibition::default() }),
                        ..StartMatchRequest::default()
                    },
                    [1; 2],
                )
                .is_ok()
            }
            "close a match" => {
                let watched = core.queue.iter().find(|test| test.is_watched);
                watched.map(|test| test.id).is_some_and(|it| core.close_match(it).is_ok())
            }
            "add a test" => {
                let test = match rng.below(3) {
                    0 => TestSpec { sprt: Some(SPRT), ..spec(&[net(300), net(0)], 8) },
                    1 => spec(&[from_git(100), from_git(0)], 4),
                    _ => spec(&[net(0), net(100), from_git(200)], 2),
                };
                core.add_test(test).is_ok()
            }
            "change a test" => {
                let tests: Vec<_> = core.queue.iter().map(|test| test.id.0).collect();
                let action = rng.below(TestAction::Remove as usize + 1) as i32;
                let drop_worker = (action == 0).then_some(worker);
                let id = rng.choose(&tests).unwrap_or(0);
                core.change_test(TestChange { id, action, drop_worker, ..Default::default() })
                    .is_ok()
            }
            "measure" => core.add_measurement(Measurement::default()).is_ok(),
            "pause" => {
                core.set_paused(true);
                self.wait_out_pause();
                true
            }
            "full disk" => {
                core.set_hindrance(Some("the disk is full".into()));
                self.wait_out_pause();
                true
            }
            "rollback" => {
                let earlier = core.earlier_champion(
                    rng.below(core.candidates.history.generations().len() + 1) as u32,
                );
                earlier.map(|champion| core.roll_back(champion)).is_ok()
            }
            "settings" => {
                self.change_settings(&mut rng);
                true
            }
            "upgrade" => {
                self.world.config.engine_id.push('1');
                self.restart();
                true
            }
            "drop" => core.drop_games(&worker).is_ok(),
            "quarantine" => core.quarantine(&worker).is_ok(),
            "pardon" => core.workers.admit(&worker).is_err() && core.pardon(&worker).is_ok(),
            _ => {
                self.switch_run();
                true
            }
        };
        self.world.commit();
        if is_obeyed {
            self.count(command);
        }
    }

    /// The messages that are under way arrive while no jobs are handed out.
    fn wait_out_pause(&mut self) {
        for message in std::mem::take(&mut self.in_flight) {
            let follow = match message {
                Message::Command(_) => vec![message],
                other => self.deliver_and_check(other),
            };
            self.in_flight.extend(follow);
        }
        self.world.core.set_paused(false);
        self.world.core.set_hindrance(None);
    }

    fn change_settings(&mut self, rng: &mut Rng) {
        let config = &mut self.world.config;
        let toggle = |setting: &mut String, name: &str| {
            *setting = if setting == NONE { name } else { NONE }.into();
        };
        match rng.below(7) {
            0 => toggle(&mut config.policy.outside.engine, OUTSIDE_ENGINES[0]),
            1 => toggle(&mut config.policy.outside.anchor, OUTSIDE_ENGINES[1]),
            2 => config.policy.buffer.positions = [1000, 5000, 20_000][rng.below(3)],
            3 => config.policy.gates.nodes = [200, 1000][rng.below(2)],
            4 => config.learners.truncate(1),
            5 => {
                let variants =
                    ["texel.pull=1", "texel.pull=2"].map(|name| (name.into(), String::new()));
                let learner = &mut config.learners[0];
                learner.variants =
                    if learner.variants.is_empty() { variants.into() } else { Vec::new() };
            }
            _ => {
                let lines =
                    (0..8).map(|seed| Opening::random::<Chess>(Purpose::Verification, seed));
                config.book = Arc::new(Book::of::<Chess>(lines));
                config.book_id.push('b');
            }
        }
        self.world.core.revise(config.clone(), &[], &self.world.disk).unwrap();
    }

    fn switch_run(&mut self) {
        let (disk, seen): (_, Seen) = self.other_run.take().unwrap_or_default();
        let earlier = self.world.switch_to(disk);
        self.other_run = Some((earlier, std::mem::replace(&mut self.seen, seen)));
        self.asked.clear();
    }
}
