//! `pawl datagen`.

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{bail, ensure};
use pawl_admin::{ClusterDatagen, current_game};
use pawl_arena::{Limit, PlayerName, UciOption};
use pawl_console::{Progress, test_bar};
use pawl_data::{
    DataFile, DataFormat, Journal, Players, Selection, Split, TestGamesFile, UsageError, Written,
    generate, opening_rules, read_book,
};
use pawl_games::GameKind;
use pawl_numbers::{counted, thousands};
use pawl_proto::v1::{DatagenHeader, DatagenSpec, Generated, TestKind, TestPlayer, TestSpec};
use pawl_proto::{DataFolder, Role};
use serde_json::json;
use tracing::info;

use crate::flags::{ConfigFlag, EngineFlags, Labels, Output, Seed, Threads, count, nodes};
use crate::member::Join;
use crate::runtime::{block_on, interruption, interruption_flag};

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("amount").required(true)))]
pub(crate) struct Datagen {
    /// Who plays itself: champion, gen:N, builtin, builtin-large, classical, a net file, uci:NAME_OR_PATH or git:NAME@REF
    player: PlayerName,
    /// Play until there are this many quiet positions, such as 100m
    #[arg(long, value_name = "N", group = "amount", value_parser = count)]
    positions: Option<u64>,
    /// Or this many games
    #[arg(long, value_name = "N", group = "amount", value_parser = count)]
    games: Option<u64>,
    /// The file. Its name chooses the format: shuffled positions for .bin, .txt, .plain, .marlin, .csv or .epd, and games for .vf, .binpack or .pgn
    #[arg(long = "output", short = 'o', value_name = "FILE")]
    file: PathBuf,
    /// The format, if the name does not say it
    #[arg(long)]
    format: Option<DataFormat>,
    /// Nodes a move: soft ones for Pawl's players, `go nodes` for outside engines
    #[arg(long, value_name = "N", default_value_t = 5000, value_parser = nodes())]
    nodes: u64,
    /// A UCI option for an outside engine, such as Hash=1
    #[arg(long, value_name = "NAME=VALUE")]
    option: Vec<UciOption>,
    /// Start from the openings in this file
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// Add this many random plies, or one more, to each start [default: 8, or after a book's line two to seven]
    #[arg(long, value_name = "N")]
    random_plies: Option<u32>,
    /// Have the engine make its own openings, by OpenBench's genfens
    #[arg(long, conflicts_with_all = ["book", "random_plies", "chess960", "dfrc"])]
    genfens: bool,
    /// Leave out an opening that the player scores further from zero; 0 keeps all
    #[arg(long, value_name = "CENTIPAWNS", default_value_t = 1000)]
    max_opening_score: u32,
    /// The share of games, from 0 to 1, that start from Chess960
    #[arg(long, value_name = "SHARE", default_value_t = 0.0)]
    chess960: f64,
    /// The share that start from double Chess960
    #[arg(long, value_name = "SHARE", default_value_t = 0.0)]
    dfrc: f64,
    /// Adjudicate a win once both sides have seen this lead twice in a row; 0 never does [default: a run's]
    #[arg(long, value_name = "CENTIPAWNS")]
    win_score: Option<u32>,
    /// Adjudicate a draw after this many scores in a row within ±15, from ply 60; 0 never does [default: a run's]
    #[arg(long, value_name = "N")]
    draw_plies: Option<u32>,
    /// Adjudicate positions of up to this many pieces by the tables in --syzygy-path
    #[arg(long, value_name = "PIECES", value_parser = clap::value_parser!(u32).range(3..=7))]
    syzygy: Option<u32>,
    #[command(flatten)]
    seed: Seed,
    /// Have the run's workers play it as a test of the queue
    #[arg(long)]
    cluster: bool,
    #[command(flatten)]
    labels: Labels,
    #[command(flatten)]
    join: Join,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    engines: EngineFlags,
    #[command(flatten)]
    config: ConfigFlag,
    #[command(flatten)]
    output: Output,
}

impl Datagen {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        let data = self.data();
        data.check().map_err(UsageError)?;
        let (made, written) = match self.cluster {
            true => block_on(self.play_on_the_cluster(folder))?,
            false => self.play_here(folder, &data)?,
        };
        let Generated { games, positions, lopsided, forfeits } = made;
        let text = format!(
            "Played {}, of which {} forfeited, and passed over {} as lopsided. {}",
            counted(games, "game"),
            thousands(forfeits),
            counted(lopsided, "opening"),
            written.describe(&self.file)
        );
        let json = json!({
            "games": games,
            "positions": positions,
            "lopsided": lopsided,
            "forfeits": forfeits,
            "written": written.written,
        });
        self.output.print_written(&self.file, json, text)
    }

    fn play_here(
        &self,
        folder: &DataFolder,
        data: &DatagenSpec,
    ) -> anyhow::Result<(Generated, Written)> {
        let interrupted = interruption_flag();
        let machine = self.engines.machine();
        let go_on = || !interrupted.load(Relaxed);
        let player =
            machine.player(folder, || self.config.read(), &self.player, &self.option, &go_on)?;
        let game = player.game().unwrap_or_default();
        let is_for_chess = self.book.is_some() || self.chess960 + self.dfrc > 0.0;
        ensure!(
            !is_for_chess || game == GameKind::Chess,
            UsageError(format!("books and Chess960 are for chess, and the game is {game}"))
        );
        let content = DataFormat::usual_content(self.format, &self.file, game);
        let format = DataFormat::choose(self.format, &self.file, game, content)?;
        let journal = self.journal(folder)?;
        let seed = journal.header.seed;
        let file =
            DataFile::create(&self.file, format, content, Selection::shuffled(Split::All, seed))?;
        let spec = self.spec();
        let datagen = pawl_arena::Datagen {
            game,
            player,
            limit: Limit::Nodes(self.nodes),
            rules: machine.rules(&spec, game)?,
            book: self.book.as_deref().map(read_book).transpose()?.unwrap_or_default(),
            mix: data.mix(),
            openings: opening_rules(data),
            seed,
            threads: self.threads.games_at_once(spec.players[0].threads() as usize),
        };
        match journal.made.games {
            0 => info!(
                "{} plays itself at {} nodes a move, with seed {seed}",
                self.player,
                thousands(self.nodes)
            ),
            games => info!("Going on after {}", counted(games, "game")),
        }
        generate(&datagen, data, journal, file, interrupted, Progress::callback())
    }

    async fn play_on_the_cluster(
        &self,
        folder: &DataFolder,
    ) -> anyhow::Result<(Generated, Written)> {
        let link = self.join.access(folder, Role::Admin)?.live_link().await?;
        let game = current_game(&link).await?;
        let content = DataFormat::usual_content(self.format, &self.file, game);
        let file = TestGamesFile::create(&self.file, self.format, game, content)?;
        let journal = self.journal(folder)?;
        let datagen =
            ClusterDatagen { spec: self.spec(), book: self.book.as_deref(), journal, file };
        tokio::select! {
            done = datagen.run(&link, folder, test_bar()) => done,
            _ = interruption() => bail!("the workers go on; the same command follows them again"),
        }
    }

    fn data(&self) -> DatagenSpec {
        DatagenSpec {
            positions: self.positions.unwrap_or(0),
            games: self.games.unwrap_or(0),
            random_plies: self.random_plies,
            genfens: self.genfens,
            max_opening_score: self.max_opening_score,
            chess960_share: self.chess960,
            dfrc_share: self.dfrc,
        }
    }

    fn spec(&self) -> TestSpec {
        let options = self.option.iter().map(|option| (option.name.clone(), option.value.clone()));
        let name = self.player.to_string();
        let player = TestPlayer {
            name,
            options: options.collect(),
            nodes: self.nodes,
            ..Default::default()
        };
        self.labels.on(TestSpec {
            kind: TestKind::Datagen.into(),
            players: vec![player],
            datagen: Some(self.data()),
            seed: self.seed.seed,
            adjudicate: true,
            win_score: self.win_score,
            draw_plies: self.draw_plies,
            syzygy_pieces: self.syzygy.unwrap_or(0),
            ..TestSpec::default()
        })
    }

    /// On one machine the amount and the format may change when it goes on, and nothing else may.
    fn journal(&self, folder: &DataFolder) -> anyhow::Result<Journal> {
        let flag = |name: &str, value: Option<String>| match value {
            Some(value) => format!("--{name} {value}").trim_end().to_owned(),
            None => format!("no --{name}"),
        };
        let number = |name, value: Option<u32>| flag(name, value.map(|it| it.to_string()));
        let options: Vec<_> =
            self.option.iter().map(|it| format!("{}={}", it.name, it.value)).collect();
        let player =
            if self.cluster { self.player.clone() } else { folder.pinned(&self.player)? };
        let request = vec![
            flag("cluster", self.cluster.then(String::new)),
            player.to_string(),
            flag("nodes", Some(self.nodes.to_string())),
            flag("option", (!options.is_empty()).then(|| options.join(" "))),
            flag("book", self.book.as_ref().map(|book| book.display().to_string())),
            number("random-plies", self.random_plies),
            flag("genfens", self.genfens.then(String::new)),
            number("max-opening-score", Some(self.max_opening_score)),
            flag("chess960", Some(self.chess960.to_string())),
            flag("dfrc", Some(self.dfrc.to_string())),
            number("win-score", self.win_score),
            number("draw-plies", self.draw_plies),
            number("syzygy", self.syzygy),
            flag("seed", self.seed.seed.map(|seed| seed.to_string())),
        ];
        let header =
            DatagenHeader { request, seed: self.seed.or_random(), ..DatagenHeader::default() };
        Journal::open(&self.file, header)
    }
}
