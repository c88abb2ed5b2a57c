//! An answer that says what went wrong.

use axum::Json;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use pawl_proto::LinkError;
use serde::Serialize;
use utoipa::ToSchema;

/// The result of a route that answers with JSON.
pub(crate) type Answer<T> = Result<Json<T>, Problem>;
/// The result of a route that answers with a status alone.
pub(crate) type NoContent = Result<StatusCode, Problem>;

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

    /// Refuses the field `name` of a request unless its `value` is from 1 to `most`.
    pub(crate) fn check_range(name: &str, value: impl Into<u64>, most: u64) -> Result<(), Self> {
        match (1..=most).contains(&value.into()) {
            true => Ok(()),
            false => Err(Self::invalid(format!("{name} is from 1 to {most}"))),
        }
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

impl From<pawl_arena::Busy> for Problem {
    fn from(busy: pawl_arena::Busy) -> Self {
        Self::new(StatusCode::CONFLICT, busy)
    }
}

impl From<LinkError> for Problem {
    fn from(error: LinkError) -> Self {
        match error {
            LinkError::Refused(why) => Self::invalid(why),
            LinkError::TurnedAway(why) => Self::new(StatusCode::CONFLICT, why),
            LinkError::Exhausted(why) => Self::new(StatusCode::INSUFFICIENT_STORAGE, why),
            _ => Self::out_of_reach(),
        }
    }
}

impl From<pawl_club::Error> for Problem {
    fn from(error: pawl_club::Error) -> Self {
        let code = match error {
            pawl_club::Error::Invalid(_) => StatusCode::BAD_REQUEST,
            pawl_club::Error::Conflict(_) => StatusCode::CONFLICT,
            pawl_club::Error::NotFound(_) => StatusCode::NOT_FOUND,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self::new(code, error)
    }
}

/// Puts axum's own refusals, which are plain text, into the same form.
pub(crate) async fn explain(response: Response) -> Response {
    let code = response.status();
    let kind = response.headers().get(header::CONTENT_TYPE);
    if !code.is_client_error() || kind.is_some_and(|kind| kind == "application/json") {
        return response;
    }
    if code == StatusCode::PAYLOAD_TOO_LARGE {
        return Problem::new(code, "the request is larger than this route takes").into_response();
    }
    let text = axum::body::to_bytes(response.into_body(), usize::MAX).await.unwrap_or_default();
    match String::from_utf8_lossy(&text) {
        text if text.is_empty() => Problem::new(code, code).into_response(),
        text => Problem::new(code, text).into_response(),
    }
}
