//! Building an outside engine from a git repository, by OpenBench's contract: `make EXE=NAME`, with
//! `EVALFILE=PATH` for a net, makes a program whose `bench` prints the count in the commit's message.

mod bench;
mod cache;
mod compile;
mod git;

use std::path::{Path, PathBuf};
use std::time::Duration;

use sha2::{Digest, Sha256};
use tracing::info;

pub use self::bench::Bench;
use self::cache::Cache;
pub use self::git::{Commit, check_reference};
use crate::step::{BuildError, Steps};

/// Where a machine's owner lets it build one engine from, and how.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Repository {
    /// What tests call the engine.
    pub name: String,
    /// A URL or a path.
    pub url: String,
    /// The command that builds it, with `{exe}` and `{net}` in it. The default suits a Makefile or
    /// a Cargo project.
    pub command: Option<Vec<String>>,
    /// The folder of the repository in which that is run. The default is the root, or `src` if the
    /// Makefile is there.
    pub build_folder: Option<PathBuf>,
}

/// Fetches, builds and benches engines. Processes that share its folder take turns.
#[derive(Debug, Clone)]
pub struct Builder {
    /// Where repositories and programs are kept.
    pub folder: PathBuf,
    /// Beyond this size, those that were used longest ago are deleted.
    pub limit_bytes: u64,
    /// How long a fetch or a build may take.
    pub timeout: Duration,
}

/// A commit, and the net that is to be built into it.
#[derive(Clone, Copy)]
pub struct Target<'t> {
    /// The repository that has the commit.
    pub repository: &'t Repository,
    /// The commit's full hash.
    pub commit: &'t str,
    /// A hash of the net; or empty for the engine's own.
    pub net: &'t str,
}

impl Builder {
    /// Finds the commit that `reference` names now. It is given up once `go_on` returns false.
    pub fn resolve(
        &self,
        repository: &Repository,
        reference: &str,
        go_on: &dyn Fn() -> bool,
    ) -> Result<Commit, BuildError> {
        let cache = Cache::lock(&self.folder, go_on)?;
        let clone = cache.using(&clone_name(repository));
        git::resolve(&self.steps(go_on), &clone, &repository.url, reference)
    }

    /// The program for `target`, if it has been built and is still there.
    pub fn cached(&self, target: Target) -> Option<PathBuf> {
        let folder = cache::touched(&self.folder, &build_name(target));
        Some(folder.join(program_name(target.repository))).filter(|program| program.is_file())
    }

    /// Builds a `target` that has been resolved, with the bytes of its `net`, unless it is cached.
    pub fn build(
        &self,
        target: Target,
        net: Option<&[u8]>,
        go_on: &dyn Fn() -> bool,
    ) -> Result<PathBuf, BuildError> {
        let cache = Cache::lock(&self.folder, go_on)?;
        if let Some(program) = self.cached(target) {
            return Ok(program);
        }
        let Target { repository, commit, .. } = target;
        info!("Building {} at {commit:.12}", repository.name);
        let steps = self.steps(go_on);
        let scratch = cache.scratch()?;
        let source = scratch.path().join("source");
        git::check_out(&steps, &cache.using(&clone_name(repository)), commit, &source)?;
        let net_path = scratch.path().join("net.bin");
        if let Some(bytes) = net {
            std::fs::write(&net_path, bytes)?;
        }
        let made = compile::compile(&steps, repository, &source, net.map(|_| &*net_path))?;
        Ok(cache.keep(&made, &build_name(target), &program_name(repository))?)
    }

    /// Runs the `bench` of `program` on `threads` at once, to measure it on a machine in full use.
    pub fn bench(
        &self,
        program: &Path,
        threads: usize,
        go_on: &(dyn Fn() -> bool + Sync),
    ) -> Result<Bench, BuildError> {
        let _turn = Cache::lock(&self.folder, go_on)?;
        bench::measure(program, threads, go_on)
    }

    /// Deletes what was used longest ago until the rest is within the limit, but nothing that is `needed`.
    pub fn trim(&self, needed: &[Target], go_on: &dyn Fn() -> bool) -> Result<(), BuildError> {
        let names = |&target: &Target| [build_name(target), clone_name(target.repository)];
        let needed: Vec<_> = needed.iter().flat_map(names).collect();
        Ok(Cache::lock(&self.folder, go_on)?.trim(self.limit_bytes, &needed)?)
    }

    fn steps<'s>(&self, go_on: &'s dyn Fn() -> bool) -> Steps<'s> {
        Steps::within(self.timeout, go_on)
    }
}

fn clone_name(repository: &Repository) -> String {
    format!("{}-{}.git", repository.name, short_hash(&repository.url))
}

/// Engines are usually built for the machine's own CPU, so machines that share a folder share no build.
fn build_name(Target { repository, commit, net }: Target) -> String {
    let inputs = format!("{repository:?} {commit} {net} {:?}", gethostname::gethostname());
    format!("{}-{commit:.12}-{}", repository.name, short_hash(&inputs))
}

fn program_name(repository: &Repository) -> String {
    format!("{}{}", repository.name, std::env::consts::EXE_SUFFIX)
}

fn short_hash(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..8])
}

#[cfg(all(test, unix))]
mod tests;
