//! Compiles the `.proto` files with protox, so that no `protoc` is needed.

use std::path::PathBuf;

use prost::Message;

const FILES: &[&str] = &["admin", "files", "game", "lease", "status", "store", "training", "work"];

/// These are also published as JSON.
const JSON_MESSAGES: &[&str] = &[
    "Activity",
    "Audits",
    "Event",
    "RunSummary",
    "Runs",
    "Token",
    "Tokens",
    "Join",
    "Buffer",
    "Epoch",
    "Generation",
    "MatchResult",
    "NetInfo",
    "Rating",
    "Status",
    "TrainingReport",
    "Worker",
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=pawl");
    let descriptors =
        protox::compile(FILES.iter().map(|name| format!("pawl/v1/{name}.proto")), ["."])?;
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    std::fs::write(out.join("descriptors.bin"), descriptors.encode_to_vec())?;
    let mut builder = tonic_prost_build::configure()
        .btree_map(".")
        .field_attribute(".pawl.v1.Activity.stage", r#"#[serde(with = "crate::json::stage")]"#)
        .field_attribute(
            ".pawl.v1.Generation.verdict",
            r#"#[serde(with = "crate::json::verdict")]"#,
        );
    for message in JSON_MESSAGES {
        builder = builder.message_attribute(
            format!(".pawl.v1.{message}"),
            "#[derive(serde::Serialize, serde::Deserialize)] #[serde(default)]",
        );
    }
    Ok(builder.compile_fds(descriptors)?)
}
