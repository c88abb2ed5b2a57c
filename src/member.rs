//! How a process that is not the coordinator finds the cluster, and names itself there.

use std::path::PathBuf;

use pawl_data::UsageError;
use pawl_proto::{DataFolder, JoinSource, Link, NameError, Role, check_name};

use crate::heartbeat;

#[derive(clap::Args)]
pub(crate) struct Join {
    /// The coordinator's join string, pawl://TOKEN@HOST:PORT#FINGERPRINT
    #[arg(long, global = true, env = "PAWL_JOIN", hide_env_values = true, value_name = "STRING")]
    join: Option<String>,
    /// A file that holds the join string [default: the data folder's]
    #[arg(
        long,
        global = true,
        env = "PAWL_JOIN_FILE",
        value_name = "FILE",
        conflicts_with = "join"
    )]
    join_file: Option<PathBuf>,
    /// Reach the coordinator here, and not where the join string says
    #[arg(long, global = true, env = "PAWL_VIA", value_name = "HOST:PORT")]
    via: Option<String>,
}

impl Join {
    /// The way to the coordinator, for a command that a person waits for.
    #[cfg(feature = "cluster")]
    pub(crate) fn access(
        &self,
        folder: &DataFolder,
        role: Role,
    ) -> anyhow::Result<pawl_admin::Access> {
        Ok(pawl_admin::Access {
            folder: folder.clone(),
            source: self.source(folder, role)?,
            is_remote: self.join.is_some() || self.join_file.is_some(),
        })
    }

    fn source(&self, folder: &DataFolder, role: Role) -> anyhow::Result<JoinSource> {
        // The string is read here, not by clap, whose message would quote the token.
        let source = match (&self.join, &self.join_file) {
            (Some(text), _) => {
                JoinSource::Given(text.parse().map_err(|why| UsageError(format!("--join: {why}")))?)
            }
            (None, Some(path)) => JoinSource::File(path.clone()),
            (None, None) => {
                folder.check_format()?;
                JoinSource::Folder(folder.clone(), role)
            }
        };
        match &self.via {
            Some(address) => source.by_way_of(address).map_err(|_| {
                UsageError(format!(
                    "--via takes HOST:PORT, such as 127.0.0.1:7295, not {address:.60?}"
                ))
                .into()
            }),
            None => Ok(source),
        }
    }
}

/// The flags of a process that stays in the cluster.
#[derive(clap::Args)]
pub(crate) struct Member {
    #[command(flatten)]
    pub(crate) join: Join,
    /// A file that is touched while the coordinator answers, and that `pawl health` looks at
    #[arg(long, env = "PAWL_HEARTBEAT", value_name = "FILE")]
    pub(crate) heartbeat: Option<PathBuf>,
}

impl Member {
    /// Waits for the join file, if need be.
    pub(crate) async fn link(self, folder: &DataFolder, role: Role) -> anyhow::Result<Link> {
        let link = Link::open(self.join.source(folder, role)?).await?;
        if let Some(path) = self.heartbeat {
            tokio::spawn(heartbeat::beat(link.clone(), path));
        }
        Ok(link)
    }
}

#[derive(clap::Args)]
pub(crate) struct Name {
    /// What the status calls this machine [default: its host name]
    #[arg(long, env = "PAWL_NAME", value_parser = checked)]
    name: Option<String>,
}

impl Name {
    pub(crate) fn or_host(self) -> String {
        let host = || checked(&gethostname::gethostname().to_string_lossy()).ok();
        self.name.or_else(host).unwrap_or_else(|| "unnamed".to_owned())
    }
}

fn checked(name: &str) -> Result<String, NameError> {
    check_name(name.trim()).map(|()| name.trim().to_owned())
}
