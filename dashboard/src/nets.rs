//! Finding a net by the name that a page gives it.

use pawl_alphabeta::Net;
use pawl_proto::v1::Status;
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
    /// The net, and a name for it that no promotion changes.
    pub(crate) async fn load(&self, run: &str, name: &str) -> Result<(String, Net), Problem> {
        let (run, player) = name.split_once('/').unwrap_or((run, name));
        let number = match (player, player.strip_prefix("gen:").map(str::parse)) {
            ("builtin", _) => return Ok((player.to_owned(), Net::builtin())),
            ("classical", _) => return Ok((player.to_owned(), Net::classical())),
            ("champion", _) => None,
            (_, Some(Ok(number))) => Some(number),
            _ => {
                return Err(Problem::invalid(format!(
                    "a net is builtin, classical, champion, gen:N or RUN/gen:N, not {name:.60?}"
                )));
            }
        };
        let status = self.status(run).await?;
        let number = number.unwrap_or(status.champion.as_ref().map_or(0, |net| net.generation));
        Ok((format!("gen:{number}"), self.net(&net_id(&status, number)?).await?))
    }

    pub(crate) async fn status(&self, run: &str) -> Result<Status, Problem> {
        match self {
            Self::Run(coordinator) => coordinator.status(run.to_owned()).await,
            Self::Folder(folder) if run == CURRENT_RUN => Ok(folder.read_status()?),
            Self::Folder(_) => Err(Problem::not_found("only a coordinator knows other runs")),
        }
    }

    async fn net(&self, id: &str) -> Result<Net, Problem> {
        match self {
            Self::Run(coordinator) => coordinator.net(id).await,
            Self::Folder(folder) => {
                Net::from_bytes(&folder.read_file(id)?).map_err(Problem::invalid)
            }
        }
    }
}

impl From<FolderError> for Problem {
    fn from(error: FolderError) -> Self {
        Self::not_found(error)
    }
}
