//! What an outside engine says about itself.

use std::ops::RangeInclusive;

/// An engine's name and options.
#[derive(Debug, Clone, Default)]
pub struct Identity {
    /// Its name, which usually has its version in it.
    pub name: String,
    options: Vec<Declaration>,
}

/// One option, with single spaces between its words.
#[derive(Debug, Clone)]
struct Declaration {
    name: String,
    /// All that follows the word `type`.
    rest: String,
}

impl Identity {
    pub(super) fn note(&mut self, line: &str) {
        let line = single_spaced(line);
        if let Some(name) = line.strip_prefix("id name ") {
            self.name = name.chars().filter(|c| !c.is_control()).take(80).collect();
        } else if let Some((name, rest)) =
            line.strip_prefix("option name ").and_then(|option| option.split_once(" type "))
        {
            self.options.push(Declaration { name: name.to_owned(), rest: rest.to_owned() });
        }
    }

    fn declaration(&self, option: &str) -> Option<&Declaration> {
        let option = single_spaced(option);
        self.options.iter().find(|declared| declared.name.eq_ignore_ascii_case(&option))
    }

    /// Whether it declares `option`, in any case.
    pub fn has(&self, option: &str) -> bool {
        self.declaration(option).is_some()
    }

    /// Whether `option` takes free text, which may be a path, and `value` is not a number in place of
    /// a number. Engines declare an option that takes fractions as text.
    #[doc(hidden)]
    pub fn may_be_a_path(&self, option: &str, value: &str) -> bool {
        let is_number = |text: &str| text.parse().is_ok_and(f64::is_finite);
        self.declaration(option).is_some_and(|declared| {
            let is_free = !["spin", "check", "combo"].contains(&declared.kind());
            is_free && !(declared.after("default").is_some_and(is_number) && is_number(value))
        })
    }

    /// The values that a numeric option may have.
    pub(crate) fn range(&self, option: &str) -> Option<RangeInclusive<i64>> {
        self.declaration(option)?.range()
    }

    /// The option's name and its value as the engine spells them, since many know no other spelling.
    /// Engines ignore what they cannot use, which would pass for a match with that option set.
    pub(super) fn spell(&self, option: &str, value: &str) -> Result<(String, String), String> {
        let Some(declared) = self.declaration(option) else {
            let names: Vec<&str> = self.options.iter().map(|each| each.name.as_str()).collect();
            return Err(format!("it has no option {option:?}; it has {:.600}", names.join(", ")));
        };
        let name = &declared.name;
        let choices = declared.choices();
        let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(value));
        if !choices.is_empty() && choice.is_none() {
            return Err(format!("its {name} is one of {}, not {value}", choices.join(", ")));
        }
        if let Some(range) = declared.range().filter(|_| declared.kind() == "spin")
            && !value.parse().is_ok_and(|value| range.contains(&value))
        {
            let (least, most) = range.into_inner();
            return Err(format!("its {name} is from {least} to {most}, not {value}"));
        }
        Ok((name.clone(), choice.unwrap_or(&value).to_string()))
    }
}

impl Declaration {
    fn kind(&self) -> &str {
        self.rest.split(' ').next().unwrap_or_default()
    }

    fn after(&self, word: &str) -> Option<&str> {
        self.rest.split(' ').skip_while(|&each| each != word).nth(1)
    }

    fn range(&self) -> Option<RangeInclusive<i64>> {
        let number = |word| self.after(word)?.parse().ok();
        Some(number("min")?..=number("max")?).filter(|range| !range.is_empty())
    }

    fn choices(&self) -> Vec<&str> {
        match self.kind() {
            "check" => vec!["true", "false"],
            "combo" => self.rest.split(" var ").skip(1).collect(),
            _ => Vec::new(),
        }
    }
}

fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn identity() -> Identity {
        let mut identity = Identity::default();
        for line in [
            "id\tname  Mock   1",
            "option  name Move\tOverhead\ttype spin default 10 min 0 max 500",
            "option name Style type combo default Solid var Solid  var Very Risky",
            "option name Ponder type check default false",
            "option name LmrBase type string default 0.75",
            "option name Debug Log File type string default <empty>",
        ] {
            identity.note(line);
        }
        identity
    }

    #[test]
    fn options_are_declared_with_any_white_space_and_sent_as_the_engine_spells_them() {
        let identity = identity();
        assert_eq!(identity.name, "Mock 1");
        for (given, sent) in [
            (("move  overhead", "30"), ("Move Overhead", "30")),
            (("STYLE", "very risky"), ("Style", "Very Risky")),
            (("ponder", "True"), ("Ponder", "true")),
        ] {
            assert_eq!(identity.spell(given.0, given.1), Ok((sent.0.into(), sent.1.into())));
        }
        assert!(identity.spell("Move Overhead", "501").unwrap_err().contains("from 0 to 500"));
    }

    #[test]
    fn only_a_number_in_place_of_a_number_is_known_to_be_no_path() {
        let identity = identity();
        assert!(!identity.may_be_a_path("Style", "Solid"));
        assert!(!identity.may_be_a_path("LmrBase", "0.8"));
        assert!(identity.may_be_a_path("LmrBase", "log.txt"));
        assert!(identity.may_be_a_path("debug log file", "1"));
    }
}
