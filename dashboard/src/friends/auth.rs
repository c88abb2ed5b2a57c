//! Who a request is from: a secret link becomes a cookie. A browser may hold those of both members of a
//! room, so a page says in a header which of them it speaks for.

use std::sync::Arc;

use axum::Json;
use axum::extract::{FromRequestParts, Path, Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::Next;
use axum::response::{AppendHeaders, IntoResponse, Redirect, Response};
use cookie::time::Duration;
use cookie::{Cookie, SameSite};
use pawl_club::{Club, Member};
use serde::{Deserialize, Serialize};
use tracing::error;
use utoipa::ToSchema;
use utoipa::openapi::security::{ApiKey, ApiKeyValue, SecurityScheme};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::blocking::off_thread;
use crate::headers::{cookies, is_from_another_site, text, with_security_headers};
use crate::problem::{Answer, Problem};
use crate::server::Client;

/// A cookie is named by this prefix and the room's id. A second one has the member's id too, so
/// that the other member's link does not replace it.
const COOKIE: &str = "pawl_room_";
const MEMBER_HEADER: &str = "pawl-member";
/// Browsers keep no cookie for longer.
const COOKIE_LIFETIME: Duration = Duration::days(400);
const MAX_ROOMS_LISTED: usize = 100;

#[derive(Clone)]
pub(super) struct FriendsState {
    pub(super) club: Arc<Club>,
    pub(super) url: String,
}

/// A member of the room that the path names.
pub(super) struct Guest {
    club: Arc<Club>,
    member: Member,
}

#[derive(Deserialize)]
struct RoomPath {
    room: i64,
}

#[derive(Serialize, ToSchema)]
struct OwnRoom {
    id: i64,
    /// The name of the other member.
    other: String,
    /// The id of the member whom the cookie admits, for the header `Pawl-Member`.
    member: i64,
    /// Their name.
    you: String,
}

pub(super) fn routes() -> OpenApiRouter<FriendsState> {
    OpenApiRouter::new().routes(routes!(join)).routes(routes!(own_rooms))
}

pub(super) fn credential() -> SecurityScheme {
    let about = "A member's link sets it. Its name ends in the id of their room. \
                 If a browser has followed both links of a room, the header Pawl-Member \
                 says whom a request is from."
        .to_owned();
    SecurityScheme::ApiKey(ApiKey::Cookie(ApiKeyValue::with_description(
        format!("{COOKIE}ID"),
        about,
    )))
}

pub(super) async fn guard(
    State(state): State<FriendsState>,
    request: Request,
    next: Next,
) -> Response {
    // A proxy may pass on its own name as the host.
    let headers = request.headers();
    let hosts = [text(headers, "host"), state.url.split('/').nth(2)];
    if hosts.iter().all(|host| is_from_another_site(headers, host.unwrap_or_default())) {
        let refusal = Problem::new(StatusCode::FORBIDDEN, "another site may not play here");
        return with_security_headers(refusal.into_response());
    }
    with_security_headers(next.run(request).await)
}

/// A member's link: it sets their cookie, and leads to their room's page.
#[utoipa::path(
    get,
    path = "/join/{secret}",
    responses((status = SEE_OTHER, description = "To the page, which says so if the secret is unknown")),
)]
async fn join(
    State(state): State<FriendsState>,
    Path(secret): Path<String>,
) -> Result<Response, Problem> {
    let Some(member) = state.admit(&secret).await? else {
        return Ok(Redirect::to("../#unknown").into_response());
    };
    let room = member.room();
    let id = member.id();
    // The cookies are `Lax`, since the link is usually followed from a chat on another site.
    let set = |name: String| {
        let cookie = Cookie::build((name, secret.clone()))
            .path("/")
            .max_age(COOKIE_LIFETIME)
            .http_only(true)
            .same_site(SameSite::Lax)
            .secure(state.url.starts_with("https:"));
        (header::SET_COOKIE, cookie.to_string())
    };
    let cookies = AppendHeaders(cookie_names(room, id).map(set));
    Ok((cookies, Redirect::to(&format!("../?as={id}#{room}"))).into_response())
}

fn cookie_names(room: i64, member: i64) -> [String; 2] {
    [format!("{COOKIE}{room}"), format!("{COOKIE}{room}_{member}")]
}

/// The rooms that the sender's cookies open.
#[utoipa::path(
    get,
    path = "/api/v1/rooms",
    responses((status = OK, description = "The answer", body = Vec<OwnRoom>)),
)]
async fn own_rooms(State(state): State<FriendsState>, headers: HeaderMap) -> Answer<Vec<OwnRoom>> {
    let room_cookies = cookies(&headers).filter(|cookie| cookie.name().starts_with(COOKIE));
    let mut rooms = Vec::new();
    for cookie in room_cookies.take(MAX_ROOMS_LISTED).collect::<Vec<_>>() {
        let Some(member) = state.admit(cookie.value()).await? else { continue };
        if rooms.iter().all(|known: &OwnRoom| known.member != member.id()) {
            rooms.push(OwnRoom {
                id: member.room(),
                other: member.other().to_owned(),
                member: member.id(),
                you: member.name().to_owned(),
            });
        }
    }
    Ok(Json(rooms))
}

impl FriendsState {
    async fn admit(&self, secret: &str) -> Result<Option<Member>, Problem> {
        let club = self.club.clone();
        let secret = secret.to_owned();
        off_thread(move || club.admit(&secret)).await.map_err(hide_store_error)
    }
}

impl FromRequestParts<FriendsState> for Guest {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &FriendsState) -> Result<Self, Problem> {
        let path = Path::from_request_parts(parts, state).await;
        let Path(RoomPath { room }) = path.map_err(Problem::invalid)?;
        let claimed = text(&parts.headers, MEMBER_HEADER).map(str::parse::<i64>).transpose();
        let claimed = claimed.map_err(|_| Problem::invalid("Pawl-Member is a member's id"))?;
        let names = cookie_names(room, claimed.unwrap_or_default());
        let own = cookies(&parts.headers).filter(|it| names.iter().any(|name| it.name() == name));
        for secret in own.take(names.len()).map(|it| it.value().to_owned()).collect::<Vec<_>>() {
            let is_meant =
                |it: &Member| it.room() == room && claimed.is_none_or(|id| id == it.id());
            if let Some(member) = state.admit(&secret).await?.filter(is_meant) {
                Client::of(&parts.extensions).admit();
                return Ok(Self { club: state.club.clone(), member });
            }
        }
        Err(Problem::new(StatusCode::UNAUTHORIZED, "open your own link to play here"))
    }
}

impl Guest {
    pub(super) async fn ask<T: Send + 'static>(
        self,
        work: impl FnOnce(&Arc<Club>, &Member) -> Result<T, pawl_club::Error> + Send + 'static,
    ) -> Answer<T> {
        off_thread(move || work(&self.club, &self.member)).await.map(Json).map_err(hide_store_error)
    }
}

/// Hides a failure of the store from guests, since it names paths on the host's machine.
fn hide_store_error(error: pawl_club::Error) -> Problem {
    if let pawl_club::Error::Store(cause) = &error {
        error!("A game between two people is held up: {cause}");
        return pawl_club::Error::Store("the host's store has failed; their log says why".into())
            .into();
    }
    error.into()
}
