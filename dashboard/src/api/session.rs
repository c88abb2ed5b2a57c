//! Logging in, where the dashboard asks for the admin's token.

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::{Extension, Json};
use pawl_proto::JoinString;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::guard::{Access, COOKIE, Gate, Visitor};
use crate::problem::Problem;

const COOKIE_SECONDS: u32 = 30 * 24 * 3600;

pub(super) fn routes() -> OpenApiRouter<Gate> {
    OpenApiRouter::new().routes(routes!(session, log_in, log_out))
}

#[derive(Serialize, ToSchema)]
struct Session {
    may_watch: bool,
    may_steer: bool,
    may_name_engine: bool,
    /// Whether this dashboard asks for a token at all.
    has_login: bool,
    /// False if only the club is served.
    has_run: bool,
}

/// What the sender may do.
#[utoipa::path(
    get,
    path = "/session",
    responses((status = OK, description = "The answer", body = Session)),
)]
async fn session(
    State(gate): State<Gate>,
    Extension(visitor): Extension<Visitor>,
) -> Json<Session> {
    Json(Session {
        may_watch: visitor.may_watch,
        may_steer: visitor.is_admin,
        may_name_engine: visitor.is_admin && visitor.is_local,
        has_login: gate.access != Access::Trusted,
        has_run: gate.tokens.is_some(),
    })
}

#[derive(Deserialize, ToSchema)]
struct Login {
    /// The admin's token, or its whole join string.
    token: String,
}

/// Keep the admin's token in a cookie.
#[utoipa::path(
    post,
    path = "/session",
    request_body = Login,
    responses((status = NO_CONTENT, description = "It is done")),
)]
async fn log_in(
    State(gate): State<Gate>,
    login: Json<Login>,
) -> Result<impl IntoResponse, Problem> {
    let text = login.0.token;
    let token = text.parse().map_or_else(|_| text.trim().to_owned(), |join: JoinString| join.token);
    if !gate.is_admins(&token).await {
        return Err(Problem::new(StatusCode::UNAUTHORIZED, "that is not the admin's token"));
    }
    Ok(cookie(&token, COOKIE_SECONDS))
}

/// Drop that cookie.
#[utoipa::path(
    delete,
    path = "/session",
    responses((status = NO_CONTENT, description = "It is done")),
)]
async fn log_out() -> impl IntoResponse {
    cookie("", 0)
}

fn cookie(token: &str, seconds: u32) -> impl IntoResponse + use<> {
    let cookie = format!("{COOKIE}={token}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Strict");
    (StatusCode::NO_CONTENT, [(header::SET_COOKIE, cookie)])
}
