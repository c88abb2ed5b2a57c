//! What an outside engine says about itself.

use std::ops::RangeInclusive;

/// An engine's name and options.
#[derive(Debug, Clone, Default)]
pub struct Identity {
    /// Its name, which usually has its version in it.
    pub name: String,
    /// Each option's name, and the rest of its declaration.
    options: Vec<(String, String)>,
}

impl Identity {
    pub(super) fn note(&mut self, line: &str) {
        if let Some(name) = line.strip_prefix("id name ") {
            self.name = name.trim().chars().filter(|c| !c.is_control()).take(80).collect();
        } else if let Some((name, rest)) =
            line.strip_prefix("option name ").and_then(|option| option.split_once(" type "))
        {
            self.options.push((name.trim().to_owned(), rest.to_owned()));
        }
    }

    fn declaration(&self, option: &str) -> Option<&str> {
        let found = self.options.iter().find(|(name, _)| name.eq_ignore_ascii_case(option));
        found.map(|(_, declaration)| declaration.as_str())
    }

    /// Whether it declares `option`, in any case.
    pub fn has(&self, option: &str) -> bool {
        self.declaration(option).is_some()
    }

    /// The values that a numeric option may have.
    pub(crate) fn range(&self, option: &str) -> Option<RangeInclusive<i64>> {
        let declaration = self.declaration(option)?;
        let after =
            |word| declaration.split_whitespace().skip_while(|&w| w != word).nth(1)?.parse().ok();
        Some(after("min")?..=after("max")?).filter(|range| !range.is_empty())
    }

    /// Engines ignore what they cannot use, which would pass for a match with that option set.
    pub(super) fn check(&self, option: &str, value: &str) -> Result<(), String> {
        let Some(declaration) = self.declaration(option) else {
            let names: Vec<&str> = self.options.iter().map(|(name, _)| name.as_str()).collect();
            return Err(format!("it has no option {option:?}; it has {:.600}", names.join(", ")));
        };
        let choices: Vec<&str> = match declaration.split_whitespace().next() {
            Some("check") => vec!["true", "false"],
            Some("combo") => declaration.split(" var ").skip(1).map(str::trim).collect(),
            _ => Vec::new(),
        };
        if !choices.is_empty() && !choices.contains(&value) {
            return Err(format!("its {option} is one of {}, not {value}", choices.join(", ")));
        }
        match self.range(option) {
            Some(range) if !value.parse().is_ok_and(|value| range.contains(&value)) => Err(
                format!("its {option} is from {} to {}, not {value}", range.start(), range.end()),
            ),
            _ => Ok(()),
        }
    }
}
