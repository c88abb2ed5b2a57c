//! A user's own trainer: its files, and running its command on them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, bail, ensure};
use pawl_arena::{AnyNet, LoggedCommand, TimeLimits};
use pawl_games::GameKind;
use pawl_games::files::PgnHeader;
use pawl_proto::v1::Batch;
use pawl_proto::{MAX_FILE_BYTES, outside_net};
use prost::Message;

use crate::output::{Content, DataFile, DataFormat, Selection, Split};

/// The trainers that a machine's owner has named, by their names.
pub type OutsideTrainers = BTreeMap<String, OutsideTrainer>;

/// How one trainer is run on this machine.
#[derive(Clone)]
pub struct OutsideTrainer {
    /// The program and its arguments, with the placeholders in them.
    pub command: Vec<String>,
    /// Its working folder.
    pub folder: PathBuf,
    /// Where its data, its logs and its checkpoints are kept.
    pub work_folder: PathBuf,
    /// The format of its data.
    pub format: DataFormat,
    /// How long it may take.
    pub limits: TimeLimits,
}

/// The files of one training, while its data is written.
pub struct TrainingData {
    trainer: OutsideTrainer,
    paths: Paths,
    train: DataFile,
    holdout: DataFile,
    /// The positions in each of the two.
    pub positions: [u64; 2],
}

/// A training whose files are ready.
pub struct OutsideTraining {
    trainer: OutsideTrainer,
    paths: Paths,
}

/// All that the command is told of, and its log. The folder with the data is deleted with it.
struct Paths {
    scratch: PathBuf,
    data: PathBuf,
    holdout: PathBuf,
    output: PathBuf,
    previous: PathBuf,
    checkpoints: PathBuf,
    log: PathBuf,
}

impl OutsideTrainer {
    /// Begins the files for `generation` of `run`. `champion` is the champion's net as the run keeps it.
    pub fn prepare(
        &self,
        run: &str,
        generation: u32,
        seed: u64,
        champion: &[u8],
    ) -> anyhow::Result<TrainingData> {
        ensure!(
            run.chars().all(|c| c.is_ascii_alphanumeric()),
            "{run:.40?} is not the id of a run"
        );
        let paths = Paths::create(&self.work_folder.join(run), generation, self.format)
            .with_context(|| format!("cannot write in {}", self.work_folder.display()))?;
        let of_pawl = || AnyNet::from_bytes(champion).ok()?.chess().ok()?.to_bullet();
        if let Some(previous) = outside_net::unwrap(champion).map(<[u8]>::to_vec).or_else(of_pawl) {
            fs::write(&paths.previous, previous)?;
        }
        let content = DataFormat::usual_content(Some(self.format), &paths.data, GameKind::Chess);
        let file = |path, split| {
            DataFile::create(path, self.format, content, Selection::shuffled(split, seed))
        };
        Ok(TrainingData {
            trainer: self.clone(),
            train: file(&paths.data, Split::Train)?,
            holdout: file(&paths.holdout, Split::Holdout)?,
            paths,
            positions: [0; 2],
        })
    }
}

impl TrainingData {
    /// Adds the games and positions of a batch's file.
    pub fn add(&mut self, batch: &[u8]) -> anyhow::Result<()> {
        for entry in Batch::decode(batch)?.entries() {
            let entry = entry?;
            self.positions[usize::from(entry.is_holdout())] += entry.quiet_positions() as u64;
            self.train.add(&entry, PgnHeader::default)?;
            self.holdout.add(&entry, PgnHeader::default)?;
        }
        Ok(())
    }

    /// Shuffles the data, unless `go_on` returns false.
    pub fn finish(self, go_on: &dyn Fn() -> bool) -> anyhow::Result<OutsideTraining> {
        let progress = |_| if go_on() { Ok(()) } else { bail!("it was called off") };
        let train = self.train.finish(progress)?;
        self.holdout.finish(progress)?;
        let lack = if train.content == Content::Games { "game" } else { "position" };
        ensure!(
            train.written > 0,
            "the run has no {lack} that the trainer's format can hold; games from zero have no \
             scores, so give --start"
        );
        Ok(OutsideTraining { trainer: self.trainer, paths: self.paths })
    }
}

impl OutsideTraining {
    /// Runs the command, and gives its net as the run keeps it. `go_on` sees its last line of output.
    pub fn run(&self, go_on: &dyn Fn(&str) -> bool) -> anyhow::Result<Vec<u8>> {
        let OutsideTrainer { command: words, folder, limits, .. } = &self.trainer;
        let mut words = words.iter().map(|word| self.paths.fill_in(word));
        let program = words.next().unwrap_or_default();
        let is_a_path = Path::new(&program).components().count() > 1;
        let mut command =
            Command::new(if is_a_path { folder.join(program) } else { program.into() });
        command.args(words).current_dir(folder);
        self.logged().run(&mut command, *limits, go_on).map_err(anyhow::Error::msg)?;
        let size =
            self.paths.output.metadata().ok().filter(fs::Metadata::is_file).map(|it| it.len());
        match size {
            None => bail!("its command ended without writing the file {{output}}"),
            Some(0) => bail!("its command left the file {{output}} empty"),
            Some(size) if size + outside_net::HEADER_BYTES as u64 > MAX_FILE_BYTES as u64 => {
                bail!("its net is over the limit of {} MiB", MAX_FILE_BYTES >> 20)
            }
            Some(_) => Ok(outside_net::wrap(&fs::read(&self.paths.output)?)),
        }
    }

    /// The last lines that the command has printed.
    pub fn output(&self) -> Vec<String> {
        self.logged().last_lines()
    }

    /// The file that has all that it has printed.
    pub fn log(&self) -> &Path {
        &self.paths.log
    }

    fn logged(&self) -> LoggedCommand<'_> {
        LoggedCommand { log: &self.paths.log }
    }
}

impl Paths {
    /// Whatever a killed trainer has left of its data is deleted first.
    fn create(folder: &Path, generation: u32, format: DataFormat) -> std::io::Result<Self> {
        let folder = std::path::absolute(folder)?;
        let scratch = folder.join("data");
        let checkpoints = folder.join("checkpoints");
        fs::remove_dir_all(&scratch).ok();
        fs::create_dir_all(&scratch)?;
        fs::create_dir_all(&checkpoints)?;
        let extension = format.extensions()[0];
        Ok(Self {
            data: scratch.join(format!("train.{extension}")),
            holdout: scratch.join(format!("holdout.{extension}")),
            output: scratch.join("candidate.bin"),
            previous: scratch.join("champion.bin"),
            log: folder.join(format!("generation-{generation}.log")),
            scratch,
            checkpoints,
        })
    }

    fn fill_in(&self, word: &str) -> String {
        let paths = [
            ("{data}", &self.data),
            ("{holdout}", &self.holdout),
            ("{output}", &self.output),
            ("{previous}", &self.previous),
            ("{checkpoints}", &self.checkpoints),
        ];
        let fill =
            |word: String, (name, path): (_, &PathBuf)| word.replace(name, &path.to_string_lossy());
        paths.into_iter().fold(word.to_owned(), fill)
    }
}

impl Drop for Paths {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.scratch).ok();
    }
}
