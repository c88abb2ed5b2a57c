//! The examples at the end of each `--help`.

use clap::Command;

/// One on each line. It is shown in the help of the command that it calls.
const EXAMPLES: &str = include_str!("examples.txt");
/// A command that only groups others shows this many of theirs.
const BORROWED: usize = 3;

/// Gives `command` and all below it their examples. `path` is how it is called.
pub(super) fn with_examples(command: Command, path: &str) -> Command {
    let below = |name: &str| format!("{path} {name}");
    let is_of_a_subcommand =
        |line: &&str| command.get_subcommands().any(|inner| calls(line, &below(inner.get_name())));
    let (borrowed, own): (Vec<_>, Vec<_>) =
        EXAMPLES.lines().filter(|line| calls(line, path)).partition(is_of_a_subcommand);
    let shown = if own.is_empty() { &borrowed[..borrowed.len().min(BORROWED)] } else { &own };
    let note = command.get_after_help().map_or(String::new(), |note| format!("{note}\n\n"));
    command.after_help(format!("{note}Examples:\n  {}", shown.join("\n  "))).mut_subcommands(
        |inner| {
            let path = below(inner.get_name());
            with_examples(inner, &path)
        },
    )
}

fn calls(line: &str, path: &str) -> bool {
    line.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
}

#[cfg(test)]
mod tests {
    use clap::error::ErrorKind;

    use super::*;
    use crate::cli::Cli;

    #[test]
    fn every_command_has_an_example() {
        let mut commands = vec![Cli::parser()];
        while let Some(command) = commands.pop() {
            let examples = command.get_after_help().unwrap().to_string();
            assert!(examples.contains(command.get_name()), "{} has none", command.get_name());
            commands.extend(command.get_subcommands().cloned());
        }
    }

    #[test]
    fn every_example_is_a_call_that_the_parser_accepts() {
        for line in EXAMPLES.lines().filter(|line| !line.is_empty()) {
            let call = line.split(" > ").next().unwrap();
            let words = call.split('"').enumerate().flat_map(|(index, part)| match index % 2 {
                0 => part.split_whitespace().collect(),
                _ => vec![part],
            });
            if let Err(error) = Cli::parser().try_get_matches_from(words) {
                assert_eq!(error.kind(), ErrorKind::DisplayHelp, "{line}: {error}");
            }
        }
    }
}
