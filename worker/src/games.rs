//! Playing a job's games. Without an outside engine or a clock they depend on the job alone.

use std::sync::Arc;
use std::time::{Duration, Instant};

use pawl_arena::{
    Cores, GameRules, Limit, OpeningRules, OutsidePlayer, Playable, Player, PlayerError,
    PlayerSpec, Priority, TimeControl, check_openings,
};
use pawl_games::chess::Chess;
use pawl_games::janggi::Janggi;
use pawl_games::{Game, GameKind, Opening, Record};
use pawl_proto::v1::work_client::WorkClient;
use pawl_proto::v1::{Conditions, GameRecord, GamesJob, SubmitGamesRequest, TestPlayer};

use crate::Worker;
use crate::engines::{Engines, EnginesError, Running};
use crate::error::JobError;
use crate::heartbeat::Heartbeat;
use crate::nets::NetFile;

/// Each thread keeps two players for self-play, and two for a match.
const IDLE_ENGINES_PER_THREAD: usize = 4;

/// One of a job's two players.
enum Seat<G> {
    Pawl(Box<dyn Player<G>>),
    Outside(Box<OutsidePlayer<Running>>),
}

impl<G: Playable> Seat<G> {
    fn player(&mut self) -> &mut dyn Player<G> {
        match self {
            Self::Pawl(player) => &mut **player,
            Self::Outside(player) => &mut **player,
        }
    }
}

#[derive(Default)]
struct Played {
    games: Vec<GameRecord>,
    /// The time for which they took cores, times the number of those.
    core_time: Duration,
}

/// A job on the thread that plays it.
struct Playing {
    job: GamesJob,
    players: [TestPlayer; 2],
    engines: Arc<Engines>,
    cores: Cores,
}

impl Worker {
    /// Plays `job` and hands it in, unless the coordinator withdraws it first. One that cannot be
    /// played is handed back.
    pub(crate) async fn play(&self, job: GamesJob) -> Result<(), JobError> {
        let id = job.id.clone();
        let test = job.test.as_ref().map(|test| test.key);
        let Err(error) = self.play_and_submit(job).await else { return Ok(()) };
        if test == Some(0) {
            // The run's builds have a key for each net, so all are asked for again.
            self.builds.tests.lock().clear();
        } else if matches!(error, JobError::Engines(EnginesError::BuildIsGone(_))) {
            self.builds.tests.lock().retain(|&built| Some(built) != test);
        }
        Err(self.hand_back(id, error).await)
    }

    async fn play_and_submit(&self, job: GamesJob) -> Result<(), JobError> {
        let players = job.test_players();
        let mut nets = [None, None];
        for (net, player) in nets.iter_mut().zip(&players) {
            if !player.net.is_empty() && !player.is_from_git() {
                *net = Some(self.nets.get(&self.link, &player.net).await?);
            }
        }
        let id = job.id.clone();
        let has_time_limits = job.lineup.as_ref().is_some_and(|setup| !setup.is_deterministic());
        let heartbeat = Heartbeat::new(job.report_millis, has_time_limits);
        let playing =
            Playing { job, players, engines: self.engines.clone(), cores: self.cores.clone() };
        let played =
            self.while_wanted(&id, heartbeat, move |heartbeat| playing.play(nets, heartbeat));
        let Some(Played { games, core_time }) = played.await? else { return Ok(()) };
        let core_millis = core_time.as_millis().try_into().unwrap_or(u32::MAX);
        let holder = self.request.holder.clone();
        let request = SubmitGamesRequest { job: id, holder, games, core_millis };
        self.link
            .call(async |transport| WorkClient::new(transport).submit_games(request.clone()).await)
            .await?;
        Ok(())
    }
}

impl Playing {
    fn play(&self, nets: [Option<NetFile>; 2], heartbeat: &Heartbeat) -> Result<Played, JobError> {
        match self.job.game.parse()? {
            GameKind::Chess => self.play_game::<Chess>(nets, heartbeat),
            GameKind::Janggi => self.play_game::<Janggi>(nets, heartbeat),
        }
    }

    fn play_game<G: Playable>(
        &self,
        [first, second]: [Option<NetFile>; 2],
        heartbeat: &Heartbeat,
    ) -> Result<Played, JobError> {
        let mut seats = [self.seat::<G>(0, first)?, self.seat(1, second)?];
        let games = self.play_out(seats.each_mut().map(Seat::player), heartbeat)?;
        for (seat, spec) in seats.into_iter().zip(&self.players) {
            if let Seat::Outside(player) = seat {
                // An engine that crashed was started again, perhaps from a newer program.
                self.engines.check_build(spec)?;
                let most = IDLE_ENGINES_PER_THREAD * self.cores.total();
                self.engines.put_back(player.into_engine(), most);
            }
        }
        Ok(games)
    }

    fn play_out<G: Game>(
        &self,
        [first, second]: [&mut dyn Player<G>; 2],
        heartbeat: &Heartbeat,
    ) -> Result<Played, JobError> {
        let rules = self.rules()?;
        let openings: Result<Vec<_>, _> = self.job.openings.iter().map(Opening::try_from).collect();
        let mut openings = openings?;
        let setup = self.job.test.clone().unwrap_or_default();
        let datagen = setup
            .datagen
            .map(|spec| OpeningRules { genfens: spec.genfens, max_score: spec.max_opening_score });
        if datagen.is_some_and(|datagen| datagen.genfens) {
            let own = first.genfens(openings.len(), setup.genfens_seed, &|| heartbeat.beat());
            openings = own.map_err(PlayerError::from)?;
        }
        check_openings([&*first, &*second], &openings)?;
        let threads = self.players.iter().map(TestPlayer::threads).max().unwrap_or(1);
        let mut all = Played::default();
        for opening in &openings {
            let _cores = self.cores.take(threads as usize, Priority::Background);
            let began = Instant::now();
            let players: [&mut dyn Player<G>; 2] = [&mut *first, &mut *second];
            let go_on = || heartbeat.beat();
            let played = match (datagen, self.job.paired) {
                (Some(datagen), _) => {
                    Vec::from_iter(datagen.play(&rules, opening, players, go_on)?)
                }
                (None, true) => rules.play_pair(opening, players, go_on)?.into(),
                (None, false) => vec![rules.play(opening, players, go_on)?],
            };
            all.core_time += began.elapsed() * threads;
            for (swaps, game) in played.into_iter().enumerate() {
                let mut names = self.job.players();
                names.rotate_left(swaps);
                all.games.push(GameRecord::from(&Record { players: names, ..game }));
            }
        }
        Ok(all)
    }

    fn rules(&self) -> Result<GameRules, JobError> {
        let test = self.job.test.as_ref();
        let clock = |player: &TestPlayer| {
            let given = Some(&player.time_control).filter(|text| !text.is_empty());
            let clock = given.map(|text| text.parse::<TimeControl>()).transpose();
            clock.map(|clock| Some(clock?.scaled(test.map_or(100, |test| test.clock_percent))))
        };
        let tablebases = match test.map_or(0, |test| test.syzygy_pieces) {
            0 => None,
            pieces => {
                Some((self.engines.tablebases.clone().ok_or(JobError::NoTablebases)?, pieces))
            }
        };
        Ok(GameRules {
            adjudication: self.job.conditions.unwrap_or_default().into(),
            tablebases,
            time_controls: [clock(&self.players[0])?, clock(&self.players[1])?],
            time_margin: Duration::from_millis(test.map_or(0, |it| it.time_margin_millis.into())),
        })
    }

    /// The job's first player (`index` 0) or its second (1).
    fn seat<G: Playable>(&self, index: usize, net: Option<NetFile>) -> Result<Seat<G>, JobError> {
        let player = &self.players[index];
        if player.engine.is_empty() {
            return self.own_player(index, net).map(Seat::Pawl);
        }
        let mut running = self.engines.take(player, net.as_ref())?;
        running.engine.set_nodes(player.nodes);
        let player = OutsidePlayer::of::<G>(running).map_err(EnginesError::from)?;
        Ok(Seat::Outside(player.into()))
    }

    /// The same for Pawl's own engine with `net`.
    fn own_player<G: Playable>(
        &self,
        index: usize,
        net: Option<NetFile>,
    ) -> Result<Box<dyn Player<G>>, JobError> {
        let player = &self.players[index];
        let net = net.ok_or(JobError::NoNet)?.for_pawl()?;
        let spec = PlayerSpec::Net { name: player.net.clone(), net };
        let limits = self.job.conditions.unwrap_or_default();
        let limit = match player.time_control.is_empty() {
            true => exact_limit(limits, player.nodes),
            false => Limit::Clock,
        };
        Ok(G::player(&spec, limit, limits.explore)?)
    }
}

/// The job's `limits`, for a player that has `soft_nodes`.
fn exact_limit(limits: Conditions, soft_nodes: u64) -> Limit {
    let hard_nodes = match soft_nodes == limits.soft_nodes {
        true => limits.hard_nodes,
        false => soft_nodes.saturating_mul(limits.hard_nodes / limits.soft_nodes.max(1)),
    };
    Limit::Exact { soft_nodes, hard_nodes, table_bytes: limits.table_bytes() }
}
