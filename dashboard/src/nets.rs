//! Finding a net by the name that a page gives it.

use pawl_alphabeta::Net;
use pawl_arena::{AnyNet, PlayerName};
use pawl_proto::v1::{RunSummary, Status};
use pawl_proto::{DataFolder, FolderError};

use crate::coordinator::{Coordinator, net_id};
use crate::problem::Problem;

/// As a run's id, it means whichever is current.
pub(crate) const CURRENT_RUN: &str = "";

#[derive(Clone)]
pub(crate) enum Nets {
    Run(Coordinator),
    Folder(DataFolder),
}

impl Nets {
    /// Does what [`Self::load_any`] does, for a net that must play chess.
    pub(crate) async fn load(&self, run: &str, name: &str) -> Result<(String, Net), Problem> {
        let (name, net) = self.load_any(run, name).await?;
        Ok((name, net.chess().map_err(Problem::invalid)?))
    }

    /// The net, and a name for it that no promotion changes.
    pub(crate) async fn load_any(
        &self,
        run: &str,
        name: &str,
    ) -> Result<(String, AnyNet), Problem> {
        let (run, player) = name.split_once('/').unwrap_or((run, name));
        let Ok(player) = player.parse::<PlayerName>();
        if let Some(net) = player.shipped_net() {
            return Ok((player.to_string(), net));
        }
        let number = match player {
            PlayerName::Champion => None,
            PlayerName::Generation(number) => Some(number),
            // A page may not name a file or a program.
            _ => {
                return Err(Problem::invalid(format!(
                    "a net is builtin, builtin-large, builtin-janggi, classical, champion, gen:N or RUN/gen:N, not {name:.60?}"
                )));
            }
        };
        let status = self.status(run).await?;
        let number = number.unwrap_or(status.champion.as_ref().map_or(0, |net| net.generation));
        let of_run =
            if name.contains('/') { format!(" of {}", status.name) } else { String::new() };
        Ok((format!("gen:{number}{of_run}"), self.net(&net_id(&status, number)?).await?))
    }

    /// The folder's runs, which only a coordinator that is within reach knows.
    pub(crate) async fn runs(&self) -> Vec<RunSummary> {
        let Self::Run(coordinator) = self else { return Vec::new() };
        coordinator.runs().await.unwrap_or_default().runs
    }

    pub(crate) async fn status(&self, run: &str) -> Result<Status, Problem> {
        match self {
            Self::Run(coordinator) => coordinator.status(run.to_owned()).await,
            Self::Folder(folder) if run == CURRENT_RUN => Ok(folder.read_status()?),
            Self::Folder(_) => Err(Problem::not_found("only a coordinator knows other runs")),
        }
    }

    async fn net(&self, id: &str) -> Result<AnyNet, Problem> {
        let file = match self {
            Self::Run(coordinator) => coordinator.file(id).await?,
            Self::Folder(folder) => folder.read_file(id)?,
        };
        AnyNet::from_bytes(&file).map_err(Problem::invalid)
    }
}

impl From<FolderError> for Problem {
    fn from(error: FolderError) -> Self {
        Self::not_found(error)
    }
}
