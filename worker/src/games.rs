//! Playing a job's games. Without an outside engine or a clock they depend on the job alone.

use std::sync::Arc;

use pawl_arena::{AnyNet, Cores, Limit, Playable, Player, PlayerSpec, Priority, Referee};
use pawl_games::chess::Chess;
use pawl_games::janggi::Janggi;
use pawl_games::{Game, GameKind, Opening, Record};
use pawl_proto::v1::work_client::WorkClient;
use pawl_proto::v1::{Conditions, GameRecord, GamesJob, SubmitGamesRequest};

use crate::Worker;
use crate::engines::{Engines, Running};
use crate::error::JobError;
use crate::heartbeat::Heartbeat;
use crate::limits::table_bytes;

/// Each thread keeps two players for self-play, and two for a match.
const IDLE_ENGINES_PER_THREAD: usize = 4;

enum ChessPlayer {
    Pawl(Box<dyn Player<Chess>>),
    Outside(Box<Running>),
}

impl ChessPlayer {
    fn as_dyn(&mut self) -> &mut dyn Player<Chess> {
        match self {
            Self::Pawl(player) => &mut **player,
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
        let id = job.id.clone();
        let cores = self.cores.clone();
        let engines = Arc::clone(&self.engines);
        let heartbeat = Heartbeat::new(job.report_millis, clock(&job).is_some());
        let played = self.while_wanted(&id, heartbeat, move |heartbeat| {
            play(&job, nets, &engines, &cores, heartbeat)
        });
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
    heartbeat: &Heartbeat,
) -> Result<Vec<GameRecord>, JobError> {
    let [first, second] = nets;
    match job.game.parse()? {
        GameKind::Chess => {
            let mut players =
                [chess_player(job, 0, first, engines)?, chess_player(job, 1, second, engines)?];
            let games =
                play_out(job, players.each_mut().map(ChessPlayer::as_dyn), cores, heartbeat)?;
            for player in players {
                if let ChessPlayer::Outside(running) = player {
                    engines.put_back(*running, IDLE_ENGINES_PER_THREAD * cores.total());
                }
            }
            Ok(games)
        }
        GameKind::Janggi => {
            let mut first = own_player::<Janggi>(job, 0, first)?;
            let mut second = own_player::<Janggi>(job, 1, second)?;
            play_out(job, [&mut *first, &mut *second], cores, heartbeat)
        }
    }
}

fn play_out<G: Game>(
    job: &GamesJob,
    [first, second]: [&mut dyn Player<G>; 2],
    cores: &Cores,
    heartbeat: &Heartbeat,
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
            let game = referee.play(&opening, players, || heartbeat.beat())?;
            games.push(GameRecord::from(&Record { players: names, ..game }));
        }
    }
    Ok(games)
}

fn clock(job: &GamesJob) -> Option<&str> {
    job.lineup.as_ref().map(|players| players.time_control.as_str()).filter(|text| !text.is_empty())
}

/// The limits of the job's first player (`index` 0) or its second (1).
fn player_limits(job: &GamesJob, index: usize) -> Conditions {
    let mut limits = job.conditions.unwrap_or_default();
    if let Some(nodes) = job.lineup.as_ref().and_then(|all| all.second_nodes).filter(|_| index == 1)
    {
        let factor = limits.hard_nodes / limits.soft_nodes.max(1);
        limits.soft_nodes = nodes;
        limits.hard_nodes = nodes.saturating_mul(factor);
    }
    limits
}

fn chess_player(
    job: &GamesJob,
    index: usize,
    net: Option<AnyNet>,
    engines: &Engines,
) -> Result<ChessPlayer, JobError> {
    let Some(name) = job.lineup.as_ref().and_then(|players| players.engines()[index]) else {
        return own_player(job, index, net).map(ChessPlayer::Pawl);
    };
    let id = [&job.first, &job.second][index];
    let net = net.map(AnyNet::chess).transpose()?;
    let mut running = engines.take(name, net.as_ref().map(|net| (id.as_str(), net)))?;
    running.engine.set_nodes(player_limits(job, index).soft_nodes);
    Ok(ChessPlayer::Outside(running.into()))
}

/// Pawl's own engine with `net`, as the job's first player (`index` 0) or its second (1).
fn own_player<G: Playable>(
    job: &GamesJob,
    index: usize,
    net: Option<AnyNet>,
) -> Result<Box<dyn Player<G>>, JobError> {
    let name = [&job.first, &job.second][index].clone();
    let spec = PlayerSpec::Net { name, net: net.ok_or(JobError::NoNet)? };
    let limits = player_limits(job, index);
    let limit = match clock(job) {
        Some(_) => Limit::Clock,
        None => Limit::Exact {
            soft_nodes: limits.soft_nodes,
            hard_nodes: limits.hard_nodes,
            table_bytes: table_bytes(limits),
        },
    };
    Ok(G::player(&spec, limit, limits.explore)?)
}
