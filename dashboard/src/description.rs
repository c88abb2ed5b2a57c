//! The OpenAPI description of a site, which is made from its routes and served beside them.

use axum::Router;
use axum::http::header;
use axum::routing::get;
use utoipa::openapi::security::{SecurityRequirement, SecurityScheme};
use utoipa::openapi::{ContentBuilder, Info, Ref, ResponseBuilder};
use utoipa::{OpenApi, openapi};
use utoipa_axum::router::OpenApiRouter;

use crate::problem::Problem;

/// What a site's routes do not say of it.
pub(crate) struct Description {
    pub(crate) title: &'static str,
    /// The name of the site's security scheme, and the scheme.
    pub(crate) credential: (&'static str, SecurityScheme),
}

#[derive(OpenApi)]
#[openapi(components(schemas(Problem)))]
struct Failures;

impl Description {
    /// `routes`, and one more that describes them.
    pub(crate) fn serve_with<S>(self, routes: OpenApiRouter<S>) -> Router<S>
    where
        S: Clone + Send + Sync + 'static,
    {
        let (routes, mut document) =
            OpenApiRouter::with_openapi(Failures::openapi()).merge(routes).split_for_parts();
        let (holder, scheme) = self.credential;
        document.info = Info::new(self.title, env!("CARGO_PKG_VERSION"));
        document.components.get_or_insert_default().add_security_scheme(holder, scheme);
        let with_credential = SecurityRequirement::new::<_, _, String>(holder, []);
        document.security = Some(vec![SecurityRequirement::default(), with_credential]);
        add_failures(&mut document);
        let json = document.to_json().expect("it is plain data");
        routes.route(
            "/api/v1/openapi.json",
            get(async || ([(header::CONTENT_TYPE, "application/json")], json)),
        )
    }
}

/// Every route fails in the same form.
fn add_failures(document: &mut openapi::OpenApi) {
    let problem = ContentBuilder::new().schema(Some(Ref::from_schema_name("Problem"))).build();
    let failure = ResponseBuilder::new()
        .description("It failed")
        .content("application/json", problem)
        .build();
    for item in document.paths.paths.values_mut() {
        let methods =
            [&mut item.get, &mut item.post, &mut item.put, &mut item.patch, &mut item.delete];
        for operation in methods.into_iter().flatten() {
            operation.responses.responses.insert("default".into(), failure.clone().into());
        }
    }
}

/// Each schema that `routes` refer to is defined, and each blank in a path is a parameter.
#[cfg(test)]
pub(crate) fn assert_whole<S: Clone + Send + Sync + 'static>(routes: OpenApiRouter<S>) {
    let document = serde_json::to_value(routes.into_openapi()).unwrap();
    for reference in document.to_string().split("#/components/schemas/").skip(1) {
        let name = reference.split('"').next().unwrap();
        assert!(document["components"]["schemas"][name].is_object(), "{name} is not defined");
    }
    for (path, operations) in document["paths"].as_object().unwrap() {
        let mut blanks: Vec<_> = path.split(['{', '}']).skip(1).step_by(2).collect();
        blanks.sort_unstable();
        for (method, operation) in operations.as_object().unwrap() {
            let parameters = operation["parameters"].as_array().into_iter().flatten();
            let in_path = parameters.filter(|parameter| parameter["in"] == "path");
            let mut names: Vec<_> = in_path.map(|each| each["name"].as_str().unwrap()).collect();
            names.sort_unstable();
            assert_eq!(names, blanks, "{method} {path}");
        }
    }
}
