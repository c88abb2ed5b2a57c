//! Playing a job's games. Without a lineup they depend on the job alone.

use std::sync::Arc;

use pawl_alphabeta::Net;
use pawl_arena::{Cores, EnginePlayer, Player, Priority, Referee, TimeControl};
use pawl_games::chess::Chess;
use pawl_games::{GameKind, Opening};
use pawl_proto::v1::work_client::WorkClient;
use pawl_proto::v1::{Conditions, GameRecord, GamesJob, SubmitGamesRequest};

use crate::Worker;
use crate::engines::{Engines, Running};
use crate::job::{JobError, Pulse, limits_of, table_bytes};

/// A thread's two players for self-play, and two for a match.
const IDLE_ENGINES_PER_THREAD: usize = 4;

enum Seat {
    Pawl(EnginePlayer),
    Outside(Running),
}

impl Seat {
    fn player(&mut self) -> &mut dyn Player<Chess> {
        match self {
            Self::Pawl(player) => player,
            Self::Outside(running) => &mut running.engine,
        }
    }
}

impl Worker {
    /// Plays `job` and hands it in, unless the coordinator withdraws it first.
    pub(crate) async fn play(&self, job: GamesJob) -> Result<(), JobError> {
        let mut nets = [None, None];
        for (net, id) in
            nets.iter_mut().zip([&job.first, &job.second]).filter(|(_, id)| !id.is_empty())
        {
            *net = Some(self.nets.get(&self.link, id).await?);
        }
        let (id, cores, engines) = (job.id.clone(), self.cores.clone(), Arc::clone(&self.engines));
        let is_timed = job.lineup.as_ref().is_some_and(|lineup| !lineup.time_control.is_empty());
        let pulse = Pulse::new(job.report_millis, is_timed);
        let played =
            self.while_wanted(&id, pulse, move |pulse| play(&job, &nets, &engines, &cores, pulse));
        let Some(games) = played.await? else { return Ok(()) };
        let request = SubmitGamesRequest { job: id, holder: self.request.holder.clone(), games };
        self.link
            .call(async |transport| WorkClient::new(transport).submit_games(request.clone()).await)
            .await?;
        Ok(())
    }
}

fn play(
    job: &GamesJob,
    nets: &[Option<Net>; 2],
    engines: &Engines,
    cores: &Cores,
    pulse: &Pulse,
) -> Result<Vec<GameRecord>, JobError> {
    let GameKind::Chess = job.game.parse()?;
    let clock =
        job.lineup.as_ref().map(|lineup| &lineup.time_control).filter(|text| !text.is_empty());
    let time_control: Option<TimeControl> = clock.map(|text| text.parse()).transpose()?;
    let referee = Referee { cutoffs: job.conditions.unwrap_or_default().into(), time_control };
    let seat =
        |index: usize| seat(job, index, nets[index].as_ref(), engines, time_control.is_some());
    let mut seats = [seat(0)?, seat(1)?];

    let mut games = Vec::new();
    for opening in &job.openings {
        let (opening, mut names) = (Opening::try_from(opening)?, job.players());
        let _core = cores.take(1, Priority::Background);
        let mut players = seats.each_mut().map(Seat::player);
        for _ in 0..if job.paired { 2 } else { 1 } {
            let [white, black] = &mut players;
            let mut game = referee.play(&opening, [&mut **white, &mut **black], || pulse.beat())?;
            game.players.clone_from(&names);
            games.push(GameRecord::from(&game));
            players.reverse();
            names.reverse();
        }
    }
    for seat in seats {
        if let Seat::Outside(running) = seat {
            engines.put_back(running, IDLE_ENGINES_PER_THREAD * cores.total());
        }
    }
    Ok(games)
}

/// The job's first player, or its second.
fn seat(
    job: &GamesJob,
    index: usize,
    net: Option<&Net>,
    engines: &Engines,
    is_timed: bool,
) -> Result<Seat, JobError> {
    let (lineup, mut conditions): (_, Conditions) =
        (job.lineup.clone().unwrap_or_default(), job.conditions.unwrap_or_default());
    if let Some(nodes) = lineup.second_nodes.filter(|_| index == 1) {
        let factor = conditions.hard_nodes / conditions.soft_nodes.max(1);
        (conditions.soft_nodes, conditions.hard_nodes) = (nodes, nodes.saturating_mul(factor));
    }
    let id = [&job.first, &job.second][index];
    if let Some(name) = lineup.engines()[index] {
        let mut running = engines.take(name, net.map(|net| (id.as_str(), net)))?;
        running.engine.set_nodes(conditions.soft_nodes);
        return Ok(Seat::Outside(running));
    }
    let (name, net) = (id.clone(), net.ok_or(JobError::NoNet)?);
    Ok(Seat::Pawl(match is_timed {
        true => EnginePlayer::on_a_clock(name, net),
        false => EnginePlayer::new(name, net, table_bytes(conditions), limits_of(conditions)),
    }))
}
