//! `pawl measure`: a gauntlet against rated engines, or against the levels of Stockfish's `UCI_Elo`.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use pawl_admin::{Access, call};
use pawl_arena::{
    Gauntlet, GauntletConfig, Levels, LevelsError, Opponent, OutsideEngine, PlayerName, PlayerSpec,
    RatedEngine, TimeControl,
};
use pawl_console::{Progress, phrases};
use pawl_data::{Players, Scoresheet, UsageError, measurement};
use pawl_games::GameKind;
use pawl_proto::DataFolder;
use pawl_proto::v1::AddMeasurementRequest;
use serde_json::json;
use tracing::{info, warn};

use crate::flags::{NetChoice, Output, PgnFlag, Seed, Threads, book_for};
use crate::runtime::{block_on, interruption_flag};

const SCALE_OF_ITS_OWN: &str = "UCI_Elo is a scale of its own: Stockfish 15.1's reads 2570 for a net that \
    plays level with an engine rated 3386 by CCRL. For such a rating, use --against ENGINE=RATING.";
const MADE_FOR_CHESS: &str =
    "UCI_Elo was calibrated in chess, so in Janggi it only serves to compare nets with each other.";

#[derive(clap::Args)]
pub(crate) struct Measure {
    #[command(flatten)]
    net: NetChoice,
    /// Engines of known rating to play, each a name or a path [default: Stockfish's UCI_Elo, which reads far lower than rating lists]
    #[arg(long, value_name = "ENGINE=RATING", num_args = 1.., conflicts_with_all = ["elo", "engine"])]
    against: Vec<RatedEngine>,
    /// For --against: take the openings from this EPD or PGN file [default: random ones]
    #[arg(long, value_name = "FILE", requires = "against")]
    book: Option<PathBuf>,
    /// The opponent's UCI_Elo [default: it moves toward an even score]
    #[arg(long, value_name = "N")]
    elo: Option<i64>,
    /// How many games to play in all; an odd number is rounded up to whole pairs
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    games: u32,
    /// The clock, in seconds
    #[arg(long, value_name = "TIME", default_value = "30+0.3")]
    tc: TimeControl,
    /// The opponent: a name or a path of any engine that has UCI_Elo [default: stockfish, or fairy-stockfish in Janggi]
    #[arg(long, value_name = "PATH")]
    engine: Option<String>,
    /// The game to play [default: the net's]
    #[arg(long)]
    game: Option<GameKind>,
    #[command(flatten)]
    pgn: PgnFlag,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    output: Output,
}

impl Measure {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        let player =
            folder.pinned(&self.net.player_of(folder, self.game, PlayerName::strongest_for))?;
        let run = folder.read_status().ok().map(|status| status.run);
        let spec = folder.spec(&player, &[])?;
        let game = spec.game().unwrap_or_default();
        let wanted = self.game.unwrap_or(game);
        ensure!(
            wanted == game,
            UsageError(format!("cannot use {player}: it plays {game}, not {wanted}"))
        );
        let mut gauntlet = self.gauntlet(spec, game)?;
        let sheet = self.play(&mut gauntlet)?;
        if let (PlayerName::Generation(generation), Some(run)) = (player, run)
            && let measurement @ Some(_) = measurement(&gauntlet, generation)
        {
            let request = AddMeasurementRequest { run, measurement };
            let keep = async |link: pawl_proto::Link| call!(link, add_measurement, request);
            if let Err(why) = block_on(Access::to(folder).with_run(keep)) {
                warn!("The rating is not kept with the run: {why:#}");
            }
        }
        self.print(&gauntlet, &sheet)
    }

    fn gauntlet(&self, player: PlayerSpec, game: GameKind) -> anyhow::Result<Gauntlet> {
        let pairs = self.games.div_ceil(2);
        let count = self.against.len() as u32;
        ensure!(
            pairs >= count,
            UsageError(format!("{count} opponents need --games {} or more", 2 * count))
        );
        let book = book_for(game, self.book.as_deref())?.unwrap_or_default();
        let seed = self.seed.or_random();
        let config = GauntletConfig { player, pairs, time_control: self.tc, book, seed };
        if count > 0 {
            return Ok(Gauntlet::against(config, &self.against)?);
        }
        let default = if game == GameKind::Chess { "stockfish" } else { "fairy-stockfish" };
        let program = PlayerSpec::find_engine(self.engine.as_deref().unwrap_or(default))?;
        let levels = match Levels::of(OutsideEngine::launch(program.clone())?.identity(), self.elo)
        {
            Err(error @ LevelsError::OutOfRange { .. }) => {
                return Err(UsageError(format!("--elo: {error}")).into());
            }
            levels => levels?,
        };
        Ok(Gauntlet::at_levels(config, program, levels)?)
    }

    fn play(&self, gauntlet: &mut Gauntlet) -> anyhow::Result<Scoresheet> {
        let GauntletConfig { pairs, seed, .. } = *gauntlet.config();
        let player = gauntlet.player().to_owned();
        let field = gauntlet.levels().map_or("rated engines", |levels| &levels.engine);
        let game = gauntlet.config().game();
        let mut sheet = Scoresheet::new(self.pgn.pgn.clone(), game, "", Some(self.tc))?;
        info!("{player} against {field}, {} games at {}, with seed {seed}", 2 * pairs, self.tc);
        let mut bar = Progress::new("playing the first pair");
        gauntlet.play(self.threads.count(), interruption_flag(), |gauntlet, opponent, games| {
            let Opponent { engine, rating, .. } = opponent;
            let opponent = match gauntlet.levels() {
                Some(_) => format!("{engine} at UCI_Elo {rating}"),
                None => format!("{engine} ({rating:.0})"),
            };
            if let Some(rating) = gauntlet.rating() {
                let text =
                    format!("{:.0} ±{:.0}, now against {opponent}", rating.elo, rating.margin);
                bar.show(f64::from(gauntlet.pairs()) / f64::from(pairs), text);
            }
            sheet.set_event(format!("{player} against {opponent}"));
            sheet.note(games)
        })?;
        Ok(sheet)
    }

    fn print(&self, gauntlet: &Gauntlet, sheet: &Scoresheet) -> anyhow::Result<()> {
        let rating = gauntlet.rating().context("it was stopped before the first pair ended")?;
        let mut opponents = gauntlet.opponents().to_vec();
        let mut json = json!({
            "rating": rating.elo,
            "margin": rating.margin,
            "caveat": gauntlet.caveat(),
            "player": gauntlet.player(),
            "time_control": self.tc.to_string(),
            "forfeits": sheet.forfeits,
        });
        let mut text = String::new();
        let scale = if let Some(levels) = gauntlet.levels() {
            opponents.sort_by(|a, b| a.rating.total_cmp(&b.rating));
            let level = |Opponent { rating, result, .. }| {
                text += &format!("UCI_Elo {rating}: {}\n", phrases::score(&result));
                json!({ "elo": rating as i64, "pentanomial": result.0 })
            };
            json["levels"] = opponents.into_iter().map(level).collect();
            json["engine"] = json!(levels.engine);
            format!("{}'s", levels.engine)
        } else {
            let opponent = |Opponent { engine, rating, result }| {
                text += &format!("{engine} ({rating:.0}): {}\n", phrases::score(&result));
                json!({ "engine": engine, "rating": rating, "pentanomial": result.0 })
            };
            json["opponents"] = opponents.into_iter().map(opponent).collect();
            "its opponents'".to_owned()
        };
        text += &format!(
            "{} is rated {:.0} ±{:.0} (95%) on {scale} scale, at {}\n",
            gauntlet.player(),
            rating.elo,
            rating.margin,
            self.tc
        );
        text.extend(gauntlet.caveat().map(|why| format!("Do not trust that rating: {why}.\n")));
        text += &sheet.forfeit_lines();
        text.extend(gauntlet.levels().map(|_| match gauntlet.config().game() {
            GameKind::Chess => SCALE_OF_ITS_OWN,
            GameKind::Janggi => MADE_FOR_CHESS,
        }));
        self.output.print(json, text)
    }
}
