//! The dashboard's API and its guards.

use serde_json::{Value, json};
use ureq::http::Request;

use crate::stage::{Process, Stage, agent};

struct Api {
    url: String,
    run: String,
    _dashboard: Process,
}

impl Api {
    fn start(stage: &Stage, flags: &str) -> Self {
        Self::served_by(stage, &format!("dashboard {flags}"))
    }

    fn served_by(stage: &Stage, command: &str) -> Self {
        let mut dashboard = stage.start(&format!("{command} --port 0"));
        let url = dashboard.wait_for_word("http://").replace("localhost", "127.0.0.1");
        let run = stage.json("status")["run"].as_str().unwrap().to_owned();
        Self { url: url.trim_end_matches(['/', '.']).to_owned(), run, _dashboard: dashboard }
    }

    fn call(&self, route: &str, headers: &[(&str, &str)], body: Value) -> (u16, String) {
        let (method, path) = route.split_once(' ').unwrap();
        let url =
            format!("{}{}", self.url, path.replace("{run}", &self.run).replace(['{', '}'], ""));
        let request =
            Request::builder().method(method).uri(url).header("Content-Type", "application/json");
        let request =
            headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let mut answer = match method {
            "GET" | "DELETE" => agent().run(request.body(()).unwrap()),
            _ => agent().run(request.body(body.to_string()).unwrap()),
        }
        .unwrap();
        let is_stream = answer.status() == 200 && path.ends_with("events");
        let text =
            if is_stream { String::new() } else { answer.body_mut().read_to_string().unwrap() };
        (answer.status().as_u16(), text)
    }

    /// Every route of the description, as `METHOD PATH`.
    fn routes(&self, admin: &str) -> Vec<String> {
        let headers = [("Authorization", admin)];
        let (_, description) = self.call("GET /api/v1/openapi.json", &headers, json!(null));
        let description: Value = serde_json::from_str(&description).unwrap();
        let schemas = &description["components"]["schemas"];
        for (name, word) in [("Action", "take_back"), ("GameVerdict", "ending")] {
            assert!(schemas[name].to_string().contains(word), "another type is called {name}");
        }
        let paths = description["paths"].as_object().unwrap().iter();
        let methods = |(path, item): (&String, &Value)| -> Vec<String> {
            item.as_object()
                .unwrap()
                .keys()
                .map(|method| format!("{} {path}", method.to_uppercase()))
                .collect()
        };
        paths.flat_map(methods).collect()
    }
}

/// The rows of the table in `docs/security.md`.
#[derive(Clone, Copy, PartialEq)]
enum Open {
    Fully,
    Never,
    ForWatching,
}

const ROWS: [(&str, Open); 4] = [
    ("", Open::Fully),
    ("--bind 0.0.0.0", Open::Never),
    ("--bind 0.0.0.0 --public", Open::ForWatching),
    ("--bind 0.0.0.0 --private-network", Open::Fully),
];

/// A paused run's dashboard, in the run's own process or in another.
fn dashboard(stage: &Stage, flags: &str, is_apart: bool) -> (Api, Option<Process>) {
    stage.stdout("coordinator --for 0s");
    stage.stdout("admin pause");
    let mut coordinator = is_apart.then(|| stage.start("coordinator"));
    coordinator.as_mut().map(|it| it.wait_for_word("Listening"));
    let command = if is_apart { "dashboard" } else { "run --no-open --threads 1" };
    (Api::served_by(stage, &format!("{command} {flags}")), coordinator)
}

fn bearer(join: String) -> String {
    format!("Bearer {}", join.parse::<pawl_proto::JoinString>().unwrap().token)
}

#[test]
fn each_route_is_open_to_those_whom_the_dashboard_is_open_to_and_to_no_other_site() {
    for ((flags, open), is_apart) in ROWS.into_iter().flat_map(|row| [(row, false), (row, true)]) {
        let stage = Stage::new();
        let (api, _coordinator) = dashboard(&stage, flags, is_apart);
        let [admin, worker] =
            ["admin", "worker"].map(|role| bearer(stage.stdout(&format!("admin join {role}"))));
        let routes = api.routes(&admin);
        assert!(routes.len() > 20);
        let routes = routes.iter().map(String::as_str).filter(|route| !route.ends_with("/session"));
        for route in routes.chain(["GET /metrics"]) {
            let case = format!("{route} with {flags:?}, apart: {is_apart}");
            let code = |headers: &[(&str, &str)]| api.call(route, headers, json!(null)).0;
            let as_admin = ("Authorization", admin.as_str());
            assert_eq!(code(&[as_admin, ("Origin", "http://elsewhere.example")]), 403, "{case}");
            if open == Open::Fully {
                assert_eq!(code(&[("Host", "elsewhere.example")]), 403, "{case}");
            }
            let is_secret = !route.starts_with("GET")
                || ["/join", "/stockfish", "/club/"].iter().any(|part| route.contains(part));
            let is_refused = open == Open::Never || open == Open::ForWatching && is_secret;
            assert_eq!(code(&[]) == 401, is_refused, "{case}");
            assert_eq!(code(&[("Authorization", &worker)]) == 401, is_refused, "{case}");
            assert!(![401, 403, 405, 500].contains(&code(&[as_admin])), "{case}");
        }
    }
}

#[test]
fn any_admins_token_logs_in_and_one_that_is_replaced_or_revoked_is_soon_shut_out() {
    for is_apart in [false, true] {
        let stage = Stage::new();
        let (api, _coordinator) = dashboard(&stage, "--bind 0.0.0.0", is_apart);
        let log_in = |join: &str| api.call("POST /api/v1/session", &[], json!({ "token": join })).0;
        for (grant, withdrawal) in
            [("join admin", "rotate admin"), ("invite laptop --role admin", "revoke laptop")]
        {
            let join = stage.stdout(&format!("admin {grant}"));
            assert_eq!(log_in(&join), 204);
            let request = agent().get(format!("{}/api/v1/events", api.url));
            let mut events = request.header("Authorization", bearer(join.clone())).call().unwrap();
            assert_eq!(events.status(), 200);
            stage.stdout(&format!("admin {withdrawal}"));
            events.body_mut().read_to_string().expect("the stream ends");
            assert_eq!(log_in(&join), 401);
            assert_eq!(log_in(&stage.stdout("admin join admin")), 204);
        }
    }
}

#[test]
fn an_engines_path_is_taken_only_on_the_machine_itself_and_bad_input_is_explained() {
    let stage = Stage::new();
    let mut coordinator = stage.start("coordinator");
    coordinator.wait_for_word("Listening");
    let api = Api::start(&stage, "");
    let request =
        json!({ "generation": 0, "games": 2, "time_control": "1+0", "engine": "./missing" });
    let relayed = api.call(
        "POST /api/v1/runs/{run}/measure",
        &[("X-Forwarded-For", "192.0.2.1")],
        request.clone(),
    );
    assert_eq!(relayed.0, 403);

    let match_request =
        |first, pairs| json!({ "first": first, "second": "builtin", "pairs": pairs, "nodes": 1 });
    for (route, body, code, cause) in [
        ("POST /api/v1/runs/{run}/measure", request, 400, "cannot find the engine"),
        ("POST /api/v1/runs/{run}/match", match_request("/etc/passwd", 1), 400, "a net is builtin"),
        ("POST /api/v1/runs/{run}/match", match_request("gen:0", 0), 400, "pairs is from 1"),
        ("POST /api/v1/runs/{run}/rollback", json!({}), 422, "missing field `generation`"),
        ("POST /api/v1/runs/stale/pause", json!({}), 409, "not the current run"),
        ("GET /api/v1/runs/{run}/generations/7", json!({}), 404, "no generation 7"),
        ("PUT /api/v1/status", json!({}), 405, "Method Not Allowed"),
        ("GET /api/v1/runs/%ff", json!({}), 400, "UTF-8"),
        ("GET /api/v1/runs/{run}/generations/x", json!({}), 400, "Cannot parse"),
    ] {
        let (found, text) = api.call(route, &[], body);
        let error = serde_json::from_str::<Value>(&text).unwrap()["error"].to_string();
        assert!(found == code && error.contains(cause), "{route}: {found} {error}");
    }
}
