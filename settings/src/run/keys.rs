//! Every setting's names, meaning and possible values, as its declaration gives them.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::LazyLock;

use pawl_arena::ENGINE_NAME_RULE;
use pawl_coordinator::policy::NONE;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;
use serde_json::Value as Json;
use toml::de::DeTable;
use toml::{Table, Value};

use super::settings::Settings;

/// The settings of a run, in the order of their declarations.
pub(super) static KEYS: LazyLock<Vec<Key>> = LazyLock::new(|| {
    let schema = schema_of::<Settings>();
    let fields = fields_of::<Settings>().into_iter();
    fields.map(|field| Key::declared(field, &schema)).collect()
});

#[derive(Debug)]
pub(super) struct Key {
    /// What users call it, such as `nnue.wdl_weight`.
    pub(super) name: String,
    /// What runs store it as, such as `nnue.result_weight`. Users may call it that too.
    pub(super) field: String,
    pub(super) meaning: String,
    pub(super) section_meaning: String,
    pub(super) kind: Kind,
    /// What it and its section need in order to have an effect.
    pub(super) needs: Vec<String>,
    pub(super) is_fixed: bool,
    /// The value with which a run that was stored without it goes on as it was.
    pub(super) in_older_runs: Option<Value>,
    /// Whether a trainer must declare that it knows it. Those of version 0.1.0 would ignore it.
    pub(super) is_declared: bool,
}

#[derive(Debug)]
pub(super) enum Kind {
    Word(Vec<String>),
    /// A whole number, from the first to the second.
    Count(i64, i64),
    Number(f64, f64),
    /// One of these words, a path, or the hash of a file that the run keeps.
    File(Vec<String>),
    Engine,
    /// An engine's name, or `git:NAME@REF`.
    EngineOrGit,
    Trainer,
    TimeControl,
    /// True or false.
    Switch,
    KingBuckets,
    /// A setting of a recipe, and several values for it.
    Variants,
}

pub(super) fn schema_of<T: JsonSchema>() -> Json {
    let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

/// The dotted names of the fields that have a default, in the order of their declarations. A schema
/// does not keep that order, but serialised text does.
pub(super) fn fields_of<T: Serialize + Default>() -> Vec<String> {
    fn collect(table: &DeTable, prefix: &str, fields: &mut BTreeMap<usize, String>) {
        for (key, value) in table {
            let name = format!("{prefix}{}", key.get_ref());
            match value.get_ref().as_table() {
                Some(section) => collect(section, &format!("{name}."), fields),
                None => drop(fields.insert(key.span().start, name)),
            }
        }
    }
    let text = toml::to_string(&T::default()).expect("settings are plain data");
    let mut fields = BTreeMap::new();
    collect(DeTable::parse(&text).expect("it was just written").get_ref(), "", &mut fields);
    fields.into_values().collect()
}

/// The doc comment of the field with this schema, on one line.
pub(super) fn meaning(schema: &Json) -> String {
    schema["description"].as_str().unwrap_or_default().replace('\n', " ")
}

/// Each value that is no table, under its dotted name.
pub(super) fn flattened(table: Table) -> Vec<(String, Value)> {
    let mut values = Vec::new();
    for (name, value) in table {
        match value {
            Value::Table(section) => values.extend(
                flattened(section).into_iter().map(|(key, value)| (format!("{name}.{key}"), value)),
            ),
            value => values.push((name, value)),
        }
    }
    values
}

impl Key {
    fn declared(field: String, root: &Json) -> Self {
        let schema = field.split('.').fold(root, |section, name| &section["properties"][name]);
        let name = match (field.split_once('.'), schema["name"].as_str()) {
            (Some((section, _)), Some(name)) => format!("{section}.{name}"),
            _ => field.clone(),
        };
        let section = field.split_once('.').map(|(section, _)| &root["properties"][section]);
        let needs = section.into_iter().chain([schema]).filter_map(|it| it["needs"].as_str());
        Self {
            name,
            section_meaning: section.map(meaning).unwrap_or_default(),
            needs: needs.map(str::to_owned).collect(),
            is_fixed: schema["fixed"] == true,
            is_declared: schema["declared"] == true,
            meaning: meaning(schema),
            kind: Kind::declared(schema).unwrap_or_else(|| panic!("{field} declares no values")),
            in_older_runs: schema.get("in_older_runs").and_then(|old| Value::try_from(old).ok()),
            field,
        }
    }

    /// The key that `name` spells in any case, with `.`, `_` or `-` between its words.
    pub(super) fn find(name: &str) -> Option<&'static Self> {
        let name = spelling(name);
        KEYS.iter().find(|key| key.spellings().contains(&name))
    }

    /// The key that `name` may be a typo for.
    pub(super) fn nearest(name: &str) -> Option<&'static Self> {
        const MAX_TYPOS: usize = 2;
        let name = spelling(name);
        let typos = |key: &&Self| {
            let [own, old] = key.spellings().map(|each| strsim::damerau_levenshtein(&each, &name));
            own.min(old)
        };
        let ending = format!("_{name}");
        let lacks_section = |key: &&Self| key.spellings().iter().any(|s| s.ends_with(&ending));
        let misspelt = KEYS.iter().min_by_key(typos).filter(|key| typos(key) <= MAX_TYPOS);
        misspelt.or_else(|| KEYS.iter().find(lacks_section))
    }

    /// The name that it was released under, if that is not its name today.
    pub(super) fn old_name(&self) -> Option<&str> {
        (self.field != self.name).then_some(&self.field)
    }

    fn spellings(&self) -> [String; 2] {
        [spelling(&self.name), spelling(&self.field)]
    }
}

pub(super) fn no_such_setting(name: &str) -> String {
    let guess =
        Key::nearest(name).map_or(String::new(), |key| format!("did you mean {}? ", key.name));
    format!("there is no setting {name:.60?}; {guess}`pawl config` lists them")
}

fn spelling(name: &str) -> String {
    let words = name.trim().split(['.', '_', '-']).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").chars().take(100).collect::<String>().to_ascii_lowercase()
}

impl Kind {
    fn declared(schema: &Json) -> Option<Self> {
        let words = |list: &str| serde_json::from_value(schema[list].clone()).ok();
        let least = &schema["minimum"];
        let most = &schema["maximum"];
        Some(match (schema["type"].as_str()?, schema["format"].as_str()) {
            ("boolean", _) => Self::Switch,
            ("integer", _) => Self::Count(least.as_i64()?, most.as_i64()?),
            ("number", _) => Self::Number(least.as_f64()?, most.as_f64()?),
            (_, Some("file")) => Self::File(words("examples")?),
            (_, Some("engine")) => Self::Engine,
            (_, Some("engine-or-git")) => Self::EngineOrGit,
            (_, Some("trainer")) => Self::Trainer,
            (_, Some("time-control")) => Self::TimeControl,
            (_, Some("king-buckets")) => Self::KingBuckets,
            (_, Some("variants")) => Self::Variants,
            _ => Self::Word(words("enum")?),
        })
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Word(words) => write!(f, "one of {}", words.join(", ")),
            Self::File(words) => write!(f, "{} or a file", words.join(", ")),
            Self::Engine => {
                write!(f, "{NONE} or the name of an engine, which is {ENGINE_NAME_RULE}")
            }
            Self::EngineOrGit => {
                write!(
                    f,
                    "{NONE}, git:NAME@REF or the name of an engine, which is {ENGINE_NAME_RULE}"
                )
            }
            Self::Trainer => {
                write!(f, "{NONE} or the name of a trainer, which is {ENGINE_NAME_RULE}")
            }
            Self::TimeControl => write!(f, "{NONE} or a time control such as 10+0.1"),
            Self::Variants => {
                write!(
                    f,
                    "{NONE}, or a setting and its values, such as nnue.learning_rate=0.002,0.008"
                )
            }
            Self::Switch => f.write_str("true or false"),
            Self::KingBuckets => f.write_str(pawl_nnue::KingBuckets::RULE),
            Self::Count(least, most) => write!(f, "a whole number from {least} to {most}"),
            Self::Number(least, most) => write!(f, "a number from {least} to {most}"),
        }
    }
}
