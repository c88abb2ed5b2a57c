//! Compiles the `.proto` files with protox, so that no `protoc` is needed.

use std::path::PathBuf;

use prost::Message;

const FILES: &[&str] = &[
    "admin",
    "datagen",
    "files",
    "game",
    "lease",
    "status",
    "store",
    "test_spec",
    "test_status",
    "tests",
    "training",
    "work",
];

/// These are also published as JSON.
const JSON_MESSAGES: &[&str] = &[
    "Activity",
    "Audits",
    "CpuTime",
    "DatagenSpec",
    "Declaration",
    "Gain",
    "Event",
    "Generated",
    "Evidence",
    "GenerationDetail",
    "Imports",
    "Measurement",
    "OutsideEngine",
    "PlayedBatch",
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
    "Test",
    "TestList",
    "TestPlayer",
    "TestPoint",
    "TestRating",
    "TestSpec",
    "TestSprt",
    "TestWorker",
    "Trainer",
    "TunedParameter",
    "TrainingReport",
    "Worker",
];

/// In JSON these have the names of their values.
const ENUM_FIELDS: &[(&str, &str)] =
    &[("Activity", "stage"), ("Generation", "verdict"), ("Test", "state"), ("TestSpec", "kind")];

const AS_JSON: &str = r#"
    #[derive(serde::Serialize, serde::Deserialize)]
    #[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
    #[serde(default)]"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=pawl");
    let descriptors =
        protox::compile(FILES.iter().map(|name| format!("pawl/v1/{name}.proto")), ["."])?;
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    std::fs::write(out.join("descriptors.bin"), descriptors.encode_to_vec())?;
    let mut builder = tonic_prost_build::configure().btree_map(".");
    for (message, field) in ENUM_FIELDS {
        let by_name = format!(
            r#"#[serde(with = "crate::json::{field}")]
            #[cfg_attr(feature = "openapi", schema(value_type = String, default = "unspecified"))]"#
        );
        builder = builder.field_attribute(format!(".pawl.v1.{message}.{field}"), by_name);
    }
    builder = builder.field_attribute(".pawl.v1.Test.spec", "#[serde(flatten)]");
    for message in JSON_MESSAGES {
        builder = builder.message_attribute(format!(".pawl.v1.{message}"), AS_JSON);
    }
    Ok(builder.compile_fds(descriptors)?)
}
