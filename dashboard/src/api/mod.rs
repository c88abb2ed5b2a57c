//! The routes under `/api/v1`, and their description.

mod club;
mod controls;
mod download;
mod fleet;
mod generation_games;
mod generations;
mod matches;
mod queue;
mod runs;
mod session;
mod test_files;

use axum::Router;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa_axum::router::OpenApiRouter;

pub(crate) use self::club::ClubState;
use crate::app::App;
use crate::description::Description;
use crate::guard::Auth;

/// Without an `app` there are no routes about runs.
pub(crate) fn routes(auth: &Auth, club_state: ClubState, app: Option<&App>) -> Router {
    let mut api = OpenApiRouter::new()
        .merge(session::routes().with_state(auth.clone()))
        .nest("/club", club::routes().with_state(club_state));
    if let Some(app) = app {
        api = api.merge(about_runs().with_state(app.clone()));
    }
    let description = Description {
        title: "Pawl",
        credential: ("admin", SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer))),
    };
    description.serve_with(OpenApiRouter::new().nest("/api/v1", api))
}

fn about_runs() -> OpenApiRouter<App> {
    runs::routes()
        .merge(controls::routes())
        .merge(generations::routes())
        .merge(generation_games::routes())
        .merge(fleet::routes())
        .merge(matches::routes())
        .merge(queue::routes())
        .merge(test_files::routes())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::description::assert_whole;

    #[test]
    fn the_description_is_whole() {
        assert_whole(about_runs());
        assert_whole(session::routes());
        assert_whole(club::routes());
    }
}
