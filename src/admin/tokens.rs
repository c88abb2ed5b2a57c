//! The parts of `pawl admin` that decide who may join.

use pawl_admin::call;
use pawl_proto::v1::{Join, ListTokensRequest, Token, TokenRef};
use pawl_proto::{Link, Role};
use serde_json::json;
use tracing::warn;

use crate::flags::Answer;

#[derive(clap::Subcommand)]
pub(super) enum TokenCommand {
    /// Print a join string
    Join {
        /// worker, trainer, admin, or an invited machine
        #[arg(default_value = "worker")]
        name: String,
    },
    /// Print a new join string for one machine, which always goes by that name
    Invite {
        name: String,
        /// What it may do: worker, trainer or admin
        #[arg(long, default_value = "worker")]
        role: Role,
    },
    /// Shut an invited machine out
    Revoke { name: String },
    /// Replace a token, and print the new join string
    Rotate {
        /// worker, trainer, admin, or an invited machine
        name: String,
    },
    /// List the tokens' names and roles
    Tokens,
}

impl TokenCommand {
    pub(super) async fn send(self, link: &Link) -> anyhow::Result<Answer> {
        Ok(match self {
            Self::Join { name } => shown(call!(link, get_join, TokenRef { name })?),
            Self::Invite { name, role } => {
                let token = Token { name: name.trim().to_owned(), role: role.to_string() };
                shown(call!(link, issue_token, token)?)
            }
            Self::Rotate { name } => shown(call!(link, rotate_token, TokenRef { name })?),
            Self::Revoke { name } => {
                call!(link, revoke_token, TokenRef { name: name.clone() })?;
                (json!({ "revoked": name }), format!("{name} is shut out."))
            }
            Self::Tokens => {
                let listed = call!(link, list_tokens, ListTokensRequest {})?;
                let line = |Token { name, role }: &Token| match name == role {
                    true => format!("{name} (shared)\n"),
                    false => format!("{name} ({role})\n"),
                };
                (json!(listed), listed.tokens.iter().map(line).collect())
            }
        })
    }
}

fn shown(join: Join) -> Answer {
    if join.local_only {
        warn!(
            "This string works on the coordinator's machine only. For others, start it with \
             --listen 0.0.0.0:7295 --advertise HOST"
        );
    }
    (json!(join), join.join)
}
