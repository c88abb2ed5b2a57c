//! `pawl lichess`.

use std::io::{self, Write};

use anyhow::bail;
use parking_lot::Mutex;
use pawl_alphabeta::Net;
use pawl_arena::PlayerName;
use pawl_club::lichess::{self, NetSource, Settings};
use pawl_data::{Players, UsageError};
use pawl_proto::DataFolder;
use pawl_settings::SettingsFile;
use tracing::warn;

use crate::flags::{ConfigFlag, NetChoice, Threads};
use crate::runtime::interruption_flag;

/// The second is the one that lichess-bot reads.
const TOKENS: [&str; 2] = ["PAWL_LICHESS_TOKEN", "LICHESS_BOT_TOKEN"];

#[derive(clap::Args)]
#[command(
    after_help = "The account's token is read from PAWL_LICHESS_TOKEN. docs/lichess.md has the rest."
)]
pub(crate) struct Lichess {
    #[command(subcommand)]
    step: Option<Step>,
    #[command(flatten)]
    net: NetChoice,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    config: ConfigFlag,
    /// The speeds to accept [default: bullet,blitz,rapid,classical]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    speeds: Option<Vec<String>>,
    /// The variants to accept [default: standard,chess960,fromPosition]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    variants: Option<Vec<String>>,
    /// The modes to accept [default: casual,rated]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    modes: Option<Vec<String>>,
    /// The opponents to accept [default: humans,bots]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    opponents: Option<Vec<String>>,
    /// How many games to play at once [default: 1]
    #[arg(long, value_name = "N")]
    games: Option<usize>,
    /// Do not think on the opponent's time
    #[arg(long)]
    no_ponder: bool,
    /// Another server that speaks Lichess's API
    #[arg(long, global = true, env = "PAWL_LICHESS_URL", default_value = "https://lichess.org")]
    url: String,
}

#[derive(clap::Subcommand)]
enum Step {
    /// Make the token's account a bot's, which cannot be undone
    Upgrade {
        /// The account's name, in place of typing it when asked
        #[arg(long, value_name = "NAME")]
        confirm: Option<String>,
    },
}

impl Lichess {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        let mut tokens = TOKENS.iter().filter_map(|name| std::env::var(name).ok());
        let Some(token) = tokens.find(|token| !token.trim().is_empty()) else {
            bail!(UsageError(format!(
                "set {} to a token with the scope bot:play, from lichess.org/account/oauth/token",
                TOKENS[0]
            )));
        };
        let server = lichess::Lichess::new(&self.url, &token)?;
        if let Some(Step::Upgrade { confirm }) = self.step {
            return upgrade(&server, confirm);
        }
        let settings = self.settings()?;
        let threads = self.threads.count();
        Ok(lichess::play(
            server,
            settings,
            threads,
            newest(self.net, folder.clone())?,
            interruption_flag(),
        )?)
    }

    fn settings(&self) -> anyhow::Result<Settings> {
        let mut settings: Settings = self.config.read()?.section(SettingsFile::LICHESS)?;
        settings.speeds = self.speeds.clone().unwrap_or(settings.speeds);
        settings.variants = self.variants.clone().unwrap_or(settings.variants);
        settings.modes = self.modes.clone().unwrap_or(settings.modes);
        settings.opponents = self.opponents.clone().unwrap_or(settings.opponents);
        settings.games = self.games.unwrap_or(settings.games);
        settings.ponder &= !self.no_ponder;
        settings.check().map_err(UsageError)?;
        Ok(settings)
    }
}

/// Reads the net again for each game, and keeps the last one if that fails.
fn newest(choice: NetChoice, folder: DataFolder) -> anyhow::Result<NetSource> {
    let load = move || -> anyhow::Result<(Net, String)> {
        let player = folder.pinned(&choice.player(&folder, PlayerName::strongest_for))?;
        Ok((folder.chess_net(&player)?, player.to_string()))
    };
    let last = Mutex::new(load()?);
    Ok(Box::new(move || {
        let mut last = last.lock();
        match load() {
            Ok(newer) => *last = newer,
            Err(error) => warn!("{} plays on: {error:#}", last.1),
        }
        last.clone()
    }))
}

fn upgrade(server: &lichess::Lichess, confirmed: Option<String>) -> anyhow::Result<()> {
    let account = server.account()?;
    let name = account.username.escape_debug();
    if !account.is_bot() {
        let typed = confirmed.map_or_else(|| ask(&name.to_string()), Ok)?;
        if !typed.trim().eq_ignore_ascii_case(&account.username) {
            bail!("the account is {name}, and stays as it is; give that name to confirm");
        }
        server.upgrade()?;
    }
    Ok(writeln!(io::stdout(), "{name} is a bot account. `pawl lichess` plays on it.")?)
}

fn ask(name: &str) -> io::Result<String> {
    write!(
        io::stderr(),
        "This makes {name} a bot account for good: no person can play on it again.\n\
         Type its name to go on: "
    )?;
    let mut typed = String::new();
    io::stdin().read_line(&mut typed).map(|_| typed)
}
