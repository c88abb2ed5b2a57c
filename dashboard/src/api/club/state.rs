//! The state of the club's routes.

use std::sync::Arc;

use axum::Json;
use pawl_club::Club;
use pawl_games::GameKind;
use pawl_proto::v1::RunSummary;
use serde::Serialize;
use utoipa::ToSchema;

use crate::blocking::off_thread;
use crate::coordinator::game_named;
use crate::nets::{CURRENT_RUN, Nets};
use crate::problem::Answer;

/// What every route of the club can reach.
#[derive(Clone)]
pub(crate) struct ClubState {
    pub(crate) club: Arc<Club>,
    pub(crate) nets: Nets,
    pub(crate) friends_url: String,
}

impl ClubState {
    pub(super) async fn ask<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Arc<Club>) -> Result<T, pawl_club::Error> + Send + 'static,
    ) -> Answer<T> {
        let club = self.club.clone();
        Ok(Json(off_thread(move || work(&club)).await?))
    }

    /// The current run's nets, if it plays `game`.
    pub(super) async fn trained_nets(&self, game: GameKind) -> Vec<NetChoice> {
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

    /// The champions of the other runs that play `game`, newest first.
    pub(super) async fn other_champions(&self, game: GameKind) -> Vec<NetChoice> {
        let runs = self.nets.runs().await.into_iter().rev();
        let others = runs.filter(|run| !run.current && game_named(&run.game) == game);
        let choice = |run: RunSummary| NetChoice {
            net: format!("{}/champion", run.run),
            label: format!("Champion of {}", run.name),
        };
        others.map(choice).collect()
    }
}

#[derive(Serialize, ToSchema)]
pub(super) struct NetChoice {
    /// What the other routes take as `net`.
    net: String,
    /// The name that the pages show.
    label: String,
}

impl NetChoice {
    pub(super) fn new(net: &str, label: &str) -> Self {
        Self { net: net.into(), label: label.into() }
    }
}
