//! The routes under `/club`: playing, analysing, and hosting games between two people.

mod analysis;
mod janggi;
mod play;
mod rooms;

use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use pawl_club::{Club, Line, Position, Transcript};
use pawl_games::GameKind;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::coordinator::game_named;
use crate::nets::{CURRENT_RUN, Nets};
use crate::off_thread;
use crate::problem::Answer;

/// What every route of the club can reach.
#[derive(Clone)]
pub(crate) struct Clubhouse {
    pub(crate) club: Arc<Club>,
    pub(crate) nets: Nets,
    pub(crate) friends_url: String,
}

impl Clubhouse {
    async fn ask<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Arc<Club>) -> Result<T, pawl_club::Error> + Send + 'static,
    ) -> Answer<T> {
        let club = self.club.clone();
        Ok(Json(off_thread(move || work(&club)).await?))
    }

    /// The current run's nets, if it plays `game`.
    async fn trained_nets(&self, game: GameKind) -> Vec<NetChoice> {
        let status = self.nets.status(CURRENT_RUN).await.ok();
        let Some(status) = status.filter(|status| game_named(&status.game) == game) else {
            return Vec::new();
        };
        let later = status.generations.iter().rev().map(|each| (each.number, each.promoted));
        let kept = later.chain([(0, true)]).filter(|&(number, _)| status.net_id(number).is_some());
        let generations = kept.map(|(number, promoted)| {
            let label = format!("Generation {number}{}", if promoted { "" } else { ", rejected" });
            NetChoice::new(&format!("gen:{number}"), &label)
        });
        [NetChoice::new("champion", "The champion")].into_iter().chain(generations).collect()
    }
}

pub(super) fn routes() -> OpenApiRouter<Clubhouse> {
    OpenApiRouter::new()
        .routes(routes!(nets))
        .routes(routes!(position))
        .routes(routes!(read))
        .merge(play::routes())
        .merge(analysis::routes())
        .merge(rooms::routes())
        .merge(janggi::routes())
}

#[derive(Serialize, ToSchema)]
struct NetChoice {
    /// What the other routes take as `net`.
    net: String,
    /// For people.
    label: String,
}

impl NetChoice {
    fn new(net: &str, label: &str) -> Self {
        Self { net: net.into(), label: label.into() }
    }
}

/// The nets to play or analyse with, the likeliest first.
#[utoipa::path(
    get,
    path = "/nets",
    responses((status = OK, description = "The answer", body = Vec<NetChoice>)),
)]
async fn nets(State(house): State<Clubhouse>) -> Json<Vec<NetChoice>> {
    let mut choices = house.trained_nets(GameKind::Chess).await;
    let own = [NetChoice::new("builtin", "Built in"), NetChoice::new("classical", "Classical")];
    let after_champion = choices.len().min(1);
    choices.splice(after_champion..after_champion, own);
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
