//! Turning a checkout into a program.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::Repository;
use crate::step::{BuildError, Steps, failed};

const MAKE: [&str; 4] = ["make", "-j", "EXE={exe}", "EVALFILE={net}"];
const MAKEFILES: [&str; 3] = ["Makefile", "makefile", "GNUmakefile"];
/// What `{exe}` stands for. It is no path, since Makefiles run `./$(EXE)` for a profile-guided build,
/// and it is not the engine's name, which a folder or a target may have.
const EXE: &str = "engine-under-test";

/// Builds the checkout in `source`, and gives the program.
pub(super) fn compile(
    steps: &Steps,
    repository: &Repository,
    source: &Path,
    net: Option<&Path>,
) -> Result<PathBuf, BuildError> {
    let has_makefile = |folder: &PathBuf| MAKEFILES.iter().any(|name| folder.join(name).is_file());
    let folder = match &repository.build_folder {
        Some(folder) => source.join(folder),
        None => [source.to_owned(), source.join("src")]
            .into_iter()
            .find(has_makefile)
            .unwrap_or(source.to_owned()),
    };
    let name = &repository.name;
    match &repository.command {
        _ if !folder.is_dir() => Err(BuildError::Failed(format!(
            "the commit lacks the folder in engines.{name}.build_folder"
        ))),
        Some(command) => run_command(steps, command, &folder, net),
        None if has_makefile(&folder) => run_command(steps, &MAKE, &folder, net),
        None if folder.join("Cargo.toml").is_file() => run_cargo(steps, name, &folder, net),
        None => Err(BuildError::Failed(format!(
            "the commit has no Makefile or Cargo.toml; set engines.{name}.build_folder or \
             engines.{name}.build"
        ))),
    }
}

/// Without a net, an argument that is `{net}` or ends in `={net}` is left out.
fn run_command(
    steps: &Steps,
    words: &[impl AsRef<str>],
    folder: &Path,
    net: Option<&Path>,
) -> Result<PathBuf, BuildError> {
    let net_text = net.map(|path| path.to_string_lossy().replace('\\', "/"));
    let is_only_for_a_net = |word: &str| {
        word == "{net}" || word.ends_with("={net}") && !word.contains(char::is_whitespace)
    };
    let words = words.iter().map(AsRef::as_ref);
    let mut words = words.filter(|word| net.is_some() || !is_only_for_a_net(word)).map(|word| {
        word.replace("{exe}", EXE).replace("{net}", net_text.as_deref().unwrap_or_default())
    });
    let program = words.next().unwrap_or_default();
    let is_in_the_checkout = program.starts_with("./");
    let mut command =
        Command::new(if is_in_the_checkout { folder.join(program) } else { program.into() });
    // Makefiles that call Cargo expect its output in the checkout.
    command.args(words).current_dir(folder).env_remove("CARGO_TARGET_DIR");
    let log = steps.run("the build", &mut command)?;
    let made = [format!("{EXE}{EXE_SUFFIX}"), EXE.to_owned()].map(|name| folder.join(name));
    let made = made.into_iter().find(|program| program.is_file());
    made.ok_or_else(|| failed(&format!("the build did not make {EXE}, as EXE asks"), &log))
}

/// The program is the one that has the engine's `name`, or else the only one.
fn run_cargo(
    steps: &Steps,
    name: &str,
    folder: &Path,
    net: Option<&Path>,
) -> Result<PathBuf, BuildError> {
    let target = folder.join("target");
    let mut command = Command::new("cargo");
    command.args(["build", "--release"]).current_dir(folder).env("CARGO_TARGET_DIR", &target);
    command.envs(net.map(|path| ("EVALFILE", path)));
    steps.run("the build", &mut command)?;
    let files = target.join("release").read_dir().into_iter().flatten().flatten();
    let is_program = |path: &PathBuf| {
        let extension = path.extension().unwrap_or_default();
        extension == std::env::consts::EXE_EXTENSION && which::which(path).is_ok()
    };
    let programs: Vec<_> = files.map(|file| file.path()).filter(is_program).collect();
    let is_named =
        |path: &&PathBuf| path.file_stem().is_some_and(|it| it.eq_ignore_ascii_case(name));
    match (programs.iter().find(is_named), &programs[..]) {
        (Some(program), _) | (None, [program]) => Ok(program.clone()),
        _ => Err(BuildError::Failed(format!(
            "Cargo made {} programs, and none is called {name}; set engines.{name}.build",
            programs.len()
        ))),
    }
}
