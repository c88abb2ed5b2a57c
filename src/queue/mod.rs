//! `pawl test`.

mod add;

use std::path::{Path, PathBuf};

use anyhow::ensure;
use pawl_admin::{Access, TestGames, add_test, call, change_test, get_test, wait_for_test};
use pawl_console::{TestText, test_bar, test_list};
use pawl_data::{Content, DataFormat, TestGamesFile};
use pawl_proto::v1::{self, ListTestsRequest, TestAction, TestChange, TestState};
use pawl_proto::{DataFolder, Role};
use pawl_rating::spsa::write_parameters;
use serde_json::json;

use self::add::NewTest;
use crate::flags::{Labels, Output};
use crate::member::Join;
use crate::runtime::block_on;

#[derive(clap::Args)]
pub(crate) struct Test {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    join: Join,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Subcommand)]
enum Command {
    #[command(flatten)]
    Add(Box<NewTest>),
    /// List the tests
    List {
        /// Leave out those that have ended
        #[arg(long)]
        open: bool,
    },
    /// Show a test, with each worker's results
    Show { id: u64 },
    /// Wait until a test has ended, and show it
    Wait { id: u64 },
    /// Print only a tune's parameters, in the form that they were given in
    Params { id: u64 },
    /// Write a test's games as PGN, or in another format that the file's name asks for
    Games {
        id: u64,
        /// The file, or - for stdout; .gz or .zst packs it
        #[arg(long = "output", short = 'o', value_name = "FILE")]
        file: PathBuf,
    },
    /// Hand out no more of a test's pairs, until `resume`
    Pause { id: u64 },
    /// Go on after a pause, a stop or an error
    Resume { id: u64 },
    /// End a test with its result so far
    Stop { id: u64 },
    /// Add a test again, with the same commits and other openings
    Repeat { id: u64 },
    /// Change a test's priority, share or note
    Set {
        id: u64,
        #[command(flatten)]
        labels: Labels,
    },
    /// Take a worker's pairs out of a test, and give it no more of them
    Drop { id: u64, worker: String },
    /// Forget a test that has ended
    Remove { id: u64 },
}

impl Test {
    pub(crate) fn execute(self, folder: &DataFolder) -> anyhow::Result<()> {
        let access = self.join.access(folder, Role::Admin)?;
        block_on(self.command.execute(&access, &self.output))
    }
}

impl Command {
    async fn execute(self, access: &Access, output: &Output) -> anyhow::Result<()> {
        let get = async |id| access.with_run(async |link| get_test(&link, id).await).await;
        let action =
            |id, action: TestAction| TestChange { id, action: action.into(), ..Default::default() };
        let change = match self {
            Self::Add(add) => return add_to_queue(*add, access, output).await,
            Self::List { open } => {
                let request = ListTestsRequest { ended: open.then_some(0) };
                let list =
                    access.with_run(async |link| call!(tests: link, list_tests, request)).await?;
                return output.print(&list, test_list(&list.tests));
            }
            Self::Show { id } => return show(&get(id).await?, output),
            Self::Wait { id } => return wait(access, id, output).await,
            Self::Params { id } => {
                let spec = get(id).await?.spec.unwrap_or_default();
                ensure!(!spec.params.is_empty(), "test {id} is no tune");
                return output
                    .print(json!({ "params": spec.params }), write_parameters(&spec.parameters()));
            }
            Self::Games { id, file } => return write_games(access, id, &file, output).await,
            Self::Pause { id } => action(id, TestAction::Pause),
            Self::Resume { id } => action(id, TestAction::Resume),
            Self::Stop { id } => action(id, TestAction::Stop),
            Self::Repeat { id } => action(id, TestAction::Repeat),
            Self::Remove { id } => action(id, TestAction::Remove),
            Self::Set { id, labels: Labels { priority, share, note } } => {
                TestChange { id, priority, share, note, ..Default::default() }
            }
            Self::Drop { id, worker } => {
                TestChange { id, drop_worker: Some(worker), ..Default::default() }
            }
        };
        let is_removal = change.action() == TestAction::Remove;
        let test = access.with_run(async |link| change_test(&link, change).await).await?;
        match is_removal {
            true => output.print(json!({ "id": test.id }), format!("Test {} is removed.", test.id)),
            false => output.print(&test, test_list(std::slice::from_ref(&test))),
        }
    }
}

async fn add_to_queue(add: NewTest, access: &Access, output: &Output) -> anyhow::Result<()> {
    let (spec, book) = add.read()?;
    let is_running = access.is_running();
    let add = async |link| add_test(&link, &access.folder, spec, book.as_deref()).await;
    let test = access.with_any_run(None, add).await?;
    let v1::Test { id, title, .. } = &test;
    let next = match &test.reason {
        _ if !is_running => "It starts with the run: `pawl run --learner none` only tests.".into(),
        Some(why) => format!("It waits, because {why}."),
        None => format!("`pawl test wait {id}` follows it."),
    };
    output.print(&test, format!("Added test {id}: {title}. {next}"))
}

fn show(test: &v1::Test, output: &Output) -> anyhow::Result<()> {
    output.print(test, TestText(test))
}

/// A test that its SPRT fails has worked, and one that ends in an error has not.
async fn wait(access: &Access, id: u64, output: &Output) -> anyhow::Result<()> {
    let test = wait_for_test(access, id, test_bar()).await?;
    show(&test, output)?;
    ensure!(test.state() != TestState::Error, "test {id} has ended in an error");
    Ok(())
}

async fn write_games(access: &Access, id: u64, path: &Path, output: &Output) -> anyhow::Result<()> {
    let mut batches = TestGames::of(id);
    let copy = async |link| {
        let test = get_test(&link, id).await?;
        let game = test.game.parse()?;
        let named = DataFormat::named_by(path);
        let is_data = named.is_some() || test.generated.is_some();
        let content =
            if is_data { DataFormat::usual_content(None, path, game) } else { Content::Games };
        let mut file = TestGamesFile::create(path, None, game, content)?;
        batches.read_new(&link, |batch| file.add(&batch, &test)).await?;
        file.finish()
    };
    let written = access.with_run(copy).await?;
    batches.warn_of_losses();
    let json =
        json!({ written.content.plural(): written.written, "lost_batches": batches.lost_batches });
    output.print_written(path, json, written.describe(path))
}
