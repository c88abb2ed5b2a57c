//! Logging in, where the dashboard asks for the admin's token.

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::{Extension, Json};
use cookie::time::Duration;
use cookie::{Cookie, SameSite};
use pawl_proto::JoinString;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::guard::{Access, Auth, COOKIE, Visitor};
use crate::problem::Problem;

const COOKIE_LIFETIME: Duration = Duration::days(30);

pub(super) fn routes() -> OpenApiRouter<Auth> {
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
    State(auth): State<Auth>,
    Extension(visitor): Extension<Visitor>,
) -> Json<Session> {
    Json(Session {
        may_watch: visitor.may_watch,
        may_steer: visitor.is_admin,
        may_name_engine: visitor.is_admin && visitor.is_local,
        has_login: auth.access != Access::Trusted,
        has_run: auth.tokens.is_some(),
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
    State(auth): State<Auth>,
    login: Json<Login>,
) -> Result<impl IntoResponse, Problem> {
    let text = login.0.token;
    let token = text.parse().map_or_else(|_| text.trim().to_owned(), |join: JoinString| join.token);
    if !auth.is_admins(&token).await {
        return Err(Problem::new(StatusCode::UNAUTHORIZED, "that is not the admin's token"));
    }
    Ok(set_cookie(&token, COOKIE_LIFETIME))
}

/// Delete the cookie with the admin's token.
#[utoipa::path(
    delete,
    path = "/session",
    responses((status = NO_CONTENT, description = "It is done")),
)]
async fn log_out() -> impl IntoResponse {
    set_cookie("", Duration::ZERO)
}

fn set_cookie(token: &str, lifetime: Duration) -> impl IntoResponse + use<> {
    let cookie = Cookie::build((COOKIE, token))
        .path("/")
        .max_age(lifetime)
        .http_only(true)
        .same_site(SameSite::Strict);
    (StatusCode::NO_CONTENT, [(header::SET_COOKIE, cookie.to_string())])
}
