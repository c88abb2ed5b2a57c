//! Compiles the `.proto` files with protox, so that no `protoc` is needed.

const FILES: [&str; 7] = ["admin", "files", "game", "lease", "store", "training", "work"];

/// The status and what it holds are also published as JSON.
const JSON_MESSAGES: [&str; 10] = [
    "Activity",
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
    let descriptors = protox::compile(FILES.map(|name| format!("pawl/v1/{name}.proto")), ["."])?;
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
