//! Enums in JSON. prost keeps them as numbers; JSON shows `STAGE_TRAINING` as `"training"`.

macro_rules! by_name {
    ($module:ident, $enum:ty, $prefix:literal) => {
        pub(crate) mod $module {
            use serde::{Deserialize, Deserializer, Serializer};

            pub(crate) fn serialize<S: Serializer>(number: &i32, to: S) -> Result<S::Ok, S::Error> {
                let name = <$enum>::try_from(*number).unwrap_or_default().as_str_name();
                to.serialize_str(&name.trim_start_matches($prefix).to_ascii_lowercase())
            }

            pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<i32, D::Error> {
                let name = String::deserialize(from)?.to_ascii_uppercase();
                Ok(<$enum>::from_str_name(&format!("{}{name}", $prefix)).unwrap_or_default().into())
            }
        }
    };
}

by_name!(stage, crate::v1::Stage, "STAGE_");
by_name!(verdict, crate::v1::Verdict, "VERDICT_");
by_name!(state, crate::v1::TestState, "TEST_STATE_");
by_name!(kind, crate::v1::TestKind, "TEST_KIND_");
