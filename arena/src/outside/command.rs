//! How an outside engine is started.

use std::path::{Path, PathBuf};
use std::time::Duration;

/// Where packages put engines, which is often not on the `PATH`.
const USUAL_FOLDERS: [&str; 5] =
    ["/usr/games", "/usr/local/games", "/usr/local/bin", "/opt/homebrew/bin", "."];

/// A program, and all else that is needed to start it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct EngineCommand {
    /// Its file.
    pub program: PathBuf,
    /// Its arguments.
    pub arguments: Vec<String>,
    /// Its working folder, if that is not Pawl's.
    pub folder: Option<PathBuf>,
    /// How long it may take to answer `uci` or `isready`.
    pub start_timeout: Duration,
}

impl EngineCommand {
    /// This is enough for most engines that load a net onto a GPU.
    pub const START_TIMEOUT: Duration = Duration::from_secs(60);

    /// Starts `program` without arguments.
    pub fn new(program: PathBuf) -> Self {
        Self { program, arguments: Vec::new(), folder: None, start_timeout: Self::START_TIMEOUT }
    }

    /// Reads a program's name or path, and the arguments after it. A path may have spaces in it, so the
    /// program is the longest start of `text` that names one. Arguments are quoted as in a shell.
    pub(crate) fn find(text: &str) -> Option<Self> {
        let text = text.trim();
        let spaces = text.rmatch_indices(char::is_whitespace).map(|(index, _)| index);
        [text.len()].into_iter().chain(spaces).find_map(|end| {
            let program = find_program(text[..end].trim_matches(['"', '\'']))?;
            Some(Self { arguments: shlex::split(&text[end..])?, ..Self::new(program) })
        })
    }
}

pub(super) fn find_program(name: &str) -> Option<PathBuf> {
    let here = std::env::current_dir().unwrap_or_default();
    let usual = std::env::join_paths(USUAL_FOLDERS).ok();
    let found = which::which(name).or_else(|_| which::which_in(name, usual, here));
    // A file that is not executable is found too, so that starting it gives the real cause.
    found.ok().or_else(|| Some(Path::new(".").join(name)).filter(|path| path.is_file()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_with_spaces_is_told_from_the_arguments_after_it() {
        let folder = tempfile::tempdir().unwrap();
        let program = folder.path().join("my engine");
        std::fs::write(&program, "").unwrap();
        let found = |rest: &str| EngineCommand::find(&format!("{}{rest}", program.display()));
        assert_eq!(found(""), Some(EngineCommand::new(program.clone())));
        assert_eq!(found(" --uci  --net 'a b'").unwrap().arguments, ["--uci", "--net", "a b"]);
        assert_eq!(found("s --uci"), None);
    }
}
