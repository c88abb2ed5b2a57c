//! Playing a job's games. Without an outside engine or a clock they depend on the job alone.

use std::sync::Arc;
use std::time::Duration;

use pawl_arena::{AnyNet, Cores, EnginePlayer, Player, Priority, Referee, TreePlayer};
use pawl_games::chess::Chess;
use pawl_games::{Game, GameKind, Opening, Record};
use pawl_mcts::Budget;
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
        let pulse = Pulse::new(job.report_millis, clock(&job).is_some());
        let played =
            self.while_wanted(&id, pulse, move |pulse| play(&job, nets, &engines, &cores, pulse));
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
    nets: [Option<AnyNet>; 2],
    engines: &Engines,
    cores: &Cores,
    pulse: &Pulse,
) -> Result<Vec<GameRecord>, JobError> {
    let [first, second] = nets;
    match job.game.parse()? {
        GameKind::Chess => {
            let mut seats = [seat(job, 0, first, engines)?, seat(job, 1, second, engines)?];
            let games = play_out(job, seats.each_mut().map(Seat::player), cores, pulse)?;
            for seat in seats {
                if let Seat::Outside(running) = seat {
                    engines.put_back(running, IDLE_ENGINES_PER_THREAD * cores.total());
                }
            }
            Ok(games)
        }
        GameKind::Janggi => {
            let (mut first, mut second) =
                (tree_player(job, 0, first)?, tree_player(job, 1, second)?);
            play_out(job, [&mut first, &mut second], cores, pulse)
        }
    }
}

fn play_out<G: Game>(
    job: &GamesJob,
    [first, second]: [&mut dyn Player<G>; 2],
    cores: &Cores,
    pulse: &Pulse,
) -> Result<Vec<GameRecord>, JobError> {
    let time_control = clock(job).map(str::parse).transpose()?;
    let referee = Referee { cutoffs: job.conditions.unwrap_or_default().into(), time_control };
    let mut games = Vec::new();
    for opening in &job.openings {
        let opening = Opening::try_from(opening)?;
        let _core = cores.take(1, Priority::Background);
        for swaps in 0..=usize::from(job.paired) {
            let mut players: [&mut dyn Player<G>; 2] = [&mut *first, &mut *second];
            let mut names = job.players();
            players.rotate_left(swaps);
            names.rotate_left(swaps);
            let game = referee.play(&opening, players, || pulse.beat())?;
            games.push(GameRecord::from(&Record { players: names, ..game }));
        }
    }
    Ok(games)
}

fn clock(job: &GamesJob) -> Option<&str> {
    job.lineup.as_ref().map(|lineup| lineup.time_control.as_str()).filter(|text| !text.is_empty())
}

/// Those of the job's first player, or its second.
fn conditions(job: &GamesJob, index: usize) -> Conditions {
    let mut conditions = job.conditions.unwrap_or_default();
    if let Some(nodes) = job.lineup.as_ref().and_then(|all| all.second_nodes).filter(|_| index == 1)
    {
        let factor = conditions.hard_nodes / conditions.soft_nodes.max(1);
        (conditions.soft_nodes, conditions.hard_nodes) = (nodes, nodes.saturating_mul(factor));
    }
    conditions
}

fn seat(
    job: &GamesJob,
    index: usize,
    net: Option<AnyNet>,
    engines: &Engines,
) -> Result<Seat, JobError> {
    let (id, conditions) = ([&job.first, &job.second][index], conditions(job, index));
    let net = net.map(AnyNet::chess).transpose()?;
    if let Some(name) = job.lineup.as_ref().and_then(|lineup| lineup.engines()[index]) {
        let mut running = engines.take(name, net.as_ref().map(|net| (id.as_str(), net)))?;
        running.engine.set_nodes(conditions.soft_nodes);
        return Ok(Seat::Outside(running));
    }
    let (name, net) = (id.clone(), &net.ok_or(JobError::NoNet)?);
    Ok(Seat::Pawl(match clock(job) {
        Some(_) => EnginePlayer::on_a_clock(name, net),
        None => EnginePlayer::new(name, net, table_bytes(conditions), limits_of(conditions)),
    }))
}

fn tree_player(job: &GamesJob, index: usize, net: Option<AnyNet>) -> Result<TreePlayer, JobError> {
    let (id, conditions) = ([&job.first, &job.second][index], conditions(job, index));
    let budget = match clock(job) {
        Some(_) => Budget::Time(Duration::MAX),
        None => Budget::Simulations(conditions.soft_nodes.try_into().unwrap_or(u32::MAX)),
    };
    let network = net.ok_or(JobError::NoNet)?.janggi()?;
    Ok(TreePlayer::new(id.clone(), &network, budget).exploring(conditions.explore))
}
