//! The parts of `pawl admin` that steer a run.

use pawl_admin::{call, upload_attachments};
use pawl_console::phrases;
use pawl_proto::v1::{GenerationRef, ListRunsRequest, RunRef, SettingsRequest, WorkerRef};
use pawl_proto::{DataFolder, Link};
use pawl_settings::{with_both_names, with_standard_names};
use serde_json::json;

use crate::flags::Answer;

#[derive(clap::Subcommand)]
pub(super) enum Steering {
    /// Hand out no more jobs, until `resume`
    Pause,
    /// Go on after `pause`
    Resume,
    /// Show the run's settings, or change some
    #[command(alias = "set")]
    Settings {
        /// Such as selfplay.nodes=2000; `pawl config` lists them
        #[arg(value_name = "KEY=VALUE")]
        changes: Vec<String>,
    },
    /// Train with another learner, keeping the champion and the history
    Learner {
        #[arg(value_parser = ["auto", "texel", "nnue", "none"])]
        learner: String,
    },
    /// Make an earlier champion the champion again
    Rollback {
        /// Its number, as in 7 or gen:7
        #[arg(value_parser = generation)]
        generation: u32,
    },
    /// Start a new run with this one's settings, and keep this one
    Reset {
        /// What differs in the new run, such as start=champion, start=my.net or book=my.epd
        #[arg(value_name = "KEY=VALUE")]
        changes: Vec<String>,
    },
    /// Give the run a name, which the dashboard shows
    Rename { name: String },
    /// List the folder's runs
    Runs,
    /// Go on with an earlier run
    Switch {
        /// Its id, as `runs` lists it
        run: String,
    },
    /// Take a worker's games out of the buffer and out of open matches
    Drop { worker: String },
    /// Drop a worker's games, and give it no more jobs
    Quarantine { worker: String },
    /// End a worker's quarantine
    Pardon { worker: String },
}

impl Steering {
    pub(super) async fn send(self, link: &Link, folder: &DataFolder) -> anyhow::Result<Answer> {
        let before = call!(link, get_status, RunRef::default())?;
        let run = before.run.clone();
        let worker = |name| WorkerRef { run: run.clone(), name };
        let settings = |changes| SettingsRequest { run: run.clone(), changes, name: None };
        match self {
            Self::Pause => drop(call!(link, pause, RunRef { run })?),
            Self::Resume => drop(call!(link, resume, RunRef { run })?),
            Self::Settings { changes } if changes.is_empty() => {
                let stored = call!(link, change_settings, settings(changes))?.toml;
                return Ok((json!(with_both_names(&stored)?), with_standard_names(&stored)));
            }
            Self::Settings { changes } => {
                let changes = upload_attachments(link, &changes, folder).await?;
                call!(link, change_settings, settings(changes))?;
            }
            Self::Learner { learner } => {
                call!(link, change_settings, settings(vec![format!("learner={learner}")]))?;
            }
            Self::Rollback { generation } => {
                call!(link, roll_back, GenerationRef { run, generation })?;
            }
            Self::Reset { changes } => {
                let changes = upload_attachments(link, &changes, folder).await?;
                let new = call!(link, reset, settings(changes))?.run;
                let text = format!("Started run {new}. `pawl admin switch {run}` goes back.");
                return Ok((json!({ "run": new, "events": [] }), text));
            }
            Self::Rename { name } => {
                let request = SettingsRequest { name: Some(name.clone()), ..settings(Vec::new()) };
                call!(link, change_settings, request)?;
                let text = format!("Run {run} is now called {}.", name.trim());
                return Ok((json!({ "run": run, "events": [] }), text));
            }
            Self::Runs => {
                let listed = call!(link, list_runs, ListRunsRequest {})?;
                return Ok((json!(listed), listed.runs.iter().map(phrases::run).collect()));
            }
            Self::Switch { run } => {
                call!(link, switch_run, RunRef { run: run.clone() })?;
                return Ok((json!({ "run": run, "events": [] }), format!("Run {run} goes on.")));
            }
            Self::Drop { worker: name } => drop(call!(link, drop_games, worker(name))?),
            Self::Quarantine { worker: name } => drop(call!(link, quarantine, worker(name))?),
            Self::Pardon { worker: name } => drop(call!(link, pardon, worker(name))?),
        }
        let after = call!(link, get_status, RunRef::default())?;
        let events: Vec<_> = phrases::news(&before, &after).collect();
        let text =
            if events.is_empty() { "Nothing has changed".into() } else { events.join(".\n") };
        Ok((json!({ "run": after.run, "events": events }), text + "."))
    }
}

fn generation(text: &str) -> Result<u32, &'static str> {
    let number = text.trim().trim_start_matches("gen:").parse();
    number.map_err(|_| "expected a generation's number, as in 7 or gen:7")
}
