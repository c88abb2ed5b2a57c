//! How a process that is not the coordinator finds the cluster, and names itself there.

use std::path::PathBuf;

use pawl_proto::{DataFolder, JoinSource, Link, NameError, Role, check_name};

use crate::exit::WrongCall;

#[derive(clap::Args)]
pub(crate) struct Join {
    /// The coordinator's join string, pawl://TOKEN@HOST:PORT#FINGERPRINT
    #[arg(long, env = "PAWL_JOIN", hide_env_values = true, value_name = "STRING")]
    join: Option<String>,
    /// A file that holds the join string, which is waited for [default: the data folder's]
    #[arg(long, env = "PAWL_JOIN_FILE", value_name = "FILE", conflicts_with = "join")]
    join_file: Option<PathBuf>,
}

impl Join {
    pub(crate) async fn link(self, folder: &DataFolder, role: Role) -> anyhow::Result<Link> {
        // The string is read here, not by clap, whose message would quote the token.
        let source = match self.join {
            Some(text) => {
                JoinSource::Given(text.parse().map_err(|why| WrongCall(format!("--join: {why}")))?)
            }
            None => JoinSource::File(self.join_file.unwrap_or_else(|| folder.join_path(role))),
        };
        Ok(Link::open(source).await?)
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
