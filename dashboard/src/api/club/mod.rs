//! The routes under `/club`: playing, analysing, and hosting games between two people.

mod analysis;
mod pairs;
mod play;

use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use pawl_club::{Club, Line, Position, Transcript};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::{Answer, off_thread};
use crate::nets::{CURRENT_RUN, Nets};

/// What every route of the club can reach.
#[derive(Clone)]
pub(crate) struct Clubroom {
    pub(crate) club: Arc<Club>,
    pub(crate) nets: Nets,
    pub(crate) friends_url: String,
}

impl Clubroom {
    async fn ask<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Arc<Club>) -> Result<T, pawl_club::Error> + Send + 'static,
    ) -> Answer<T> {
        let club = self.club.clone();
        Ok(Json(off_thread(move || work(&club)).await?))
    }
}

pub(super) fn routes() -> OpenApiRouter<Clubroom> {
    OpenApiRouter::new()
        .routes(routes!(nets))
        .routes(routes!(position))
        .routes(routes!(read))
        .merge(play::routes())
        .merge(analysis::routes())
        .merge(pairs::routes())
}

#[derive(Serialize, ToSchema)]
struct NetChoice {
    /// What the other routes take as `net`.
    net: String,
    /// For people.
    label: String,
}

/// The nets to play or analyse with, the likeliest first.
#[utoipa::path(
    get,
    path = "/nets",
    responses((status = OK, description = "The answer", body = Vec<NetChoice>)),
)]
async fn nets(State(room): State<Clubroom>) -> Json<Vec<NetChoice>> {
    let choice = |net: &str, label: &str| NetChoice { net: net.into(), label: label.into() };
    let mut choices = vec![choice("builtin", "Built in"), choice("classical", "Classical")];
    if let Ok(status) = room.nets.status(CURRENT_RUN).await {
        choices.insert(0, choice("champion", "The champion"));
        let later = status.generations.iter().rev().map(|each| (each.number, each.promoted));
        for (number, promoted) in later.chain([(0, true)]) {
            let label = format!("Generation {number}{}", if promoted { "" } else { ", rejected" });
            choices.extend(status.net_id(number).map(|_| choice(&format!("gen:{number}"), &label)));
        }
    }
    Json(choices)
}

/// The position after some moves, with its legal moves.
#[utoipa::path(
    post,
    path = "/position",
    request_body = Line,
    responses((status = OK, description = "The answer", body = Position)),
)]
async fn position(Json(line): Json<Line>) -> Answer<Position> {
    Ok(Json(off_thread(move || line.position()).await?))
}

/// Read a FEN, or the main line of a PGN's first game.
#[utoipa::path(
    post,
    path = "/read",
    request_body(content = String, content_type = "text/plain"),
    responses((status = OK, description = "The answer", body = Transcript)),
)]
async fn read(file: Bytes) -> Answer<Transcript> {
    Ok(Json(off_thread(move || Transcript::read(&file)).await?))
}
