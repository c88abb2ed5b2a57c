//! An answer that says what went wrong.

use axum::Json;
use axum::extract::rejection::{JsonRejection, PathRejection};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use pawl_proto::LinkError;
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct Problem {
    #[serde(skip)]
    code: StatusCode,
    /// The cause, for people.
    pub(crate) error: String,
}

impl Problem {
    pub(crate) fn new(code: StatusCode, error: impl ToString) -> Self {
        Self { code, error: error.to_string() }
    }

    pub(crate) fn invalid(error: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, error)
    }

    pub(crate) fn not_found(error: impl ToString) -> Self {
        Self::new(StatusCode::NOT_FOUND, error)
    }

    pub(crate) fn out_of_reach() -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "the coordinator is out of reach")
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        (self.code, Json(self)).into_response()
    }
}

impl From<LinkError> for Problem {
    fn from(error: LinkError) -> Self {
        match error {
            LinkError::Refused(why) => Self::invalid(why),
            LinkError::TurnedAway(why) => Self::new(StatusCode::CONFLICT, why),
            _ => Self::out_of_reach(),
        }
    }
}

impl From<JsonRejection> for Problem {
    fn from(rejection: JsonRejection) -> Self {
        Self::new(rejection.status(), rejection.body_text())
    }
}

impl From<PathRejection> for Problem {
    fn from(rejection: PathRejection) -> Self {
        Self::new(rejection.status(), rejection.body_text())
    }
}
