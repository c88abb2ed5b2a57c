//! The dashboard's API and its guards.

use serde_json::{Value, json};
use ureq::http::Request;

use crate::stage::{Process, Stage, agent, get};

struct Api {
    url: String,
    run: String,
    _dashboard: Process,
}

impl Api {
    fn start(stage: &Stage, flags: &str) -> Self {
        let mut dashboard = stage.start(&format!("dashboard --port 0 {flags}"));
        let url = dashboard.wait_for_word("http://").replace("localhost", "127.0.0.1");
        let run = stage.json("status")["run"].as_str().unwrap().to_owned();
        Self { url: url.trim_end_matches('/').to_owned(), run, _dashboard: dashboard }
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
    fn routes(&self) -> Vec<String> {
        let description: Value =
            serde_json::from_str(&get(&format!("{}/api/v1/openapi.json", self.url))).unwrap();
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

#[test]
fn each_route_is_open_to_those_whom_the_dashboard_is_open_to_and_to_no_other_site() {
    let stage = Stage::new();
    let mut coordinator = stage.start("coordinator");
    coordinator.wait_for_word("Listening");
    let [own, public, locked] =
        ["", "--bind 0.0.0.0 --public", "--bind 0.0.0.0"].map(|flags| Api::start(&stage, flags));
    let bearer = |role| {
        let join: pawl_proto::JoinString =
            stage.stdout(&format!("admin join {role}")).parse().unwrap();
        format!("Bearer {}", join.token)
    };
    let (admin, worker) = (bearer("admin"), bearer("worker"));
    let routes = own.routes();
    assert!(routes.len() > 20);
    for route in routes
        .iter()
        .map(String::as_str)
        .filter(|route| !route.ends_with("/session"))
        .chain(["GET /metrics"])
    {
        let code = |api: &Api, headers: &[(&str, &str)]| api.call(route, headers, json!(null)).0;
        assert_eq!(code(&own, &[("Origin", "http://elsewhere.example")]), 403, "{route}");
        assert_eq!(code(&own, &[("Host", "elsewhere.example")]), 403, "{route}");
        assert_eq!(code(&locked, &[("Authorization", &worker)]), 401, "{route}");
        let is_secret = !route.starts_with("GET")
            || ["/join", "/stockfish", "/club/"].iter().any(|part| route.contains(part));
        assert_eq!(code(&public, &[]) == 401, is_secret, "{route}");
        assert!(
            ![401, 403, 405, 500].contains(&code(&locked, &[("Authorization", &admin)])),
            "{route}"
        );
    }
}

#[test]
fn an_engines_path_is_taken_only_on_the_machine_itself_and_bad_input_is_explained() {
    let stage = Stage::new();
    let mut coordinator = stage.start("coordinator");
    coordinator.wait_for_word("Listening");
    let api = Api::start(&stage, "");
    let order =
        json!({ "generation": 0, "games": 2, "time_control": "1+0", "engine": "./missing" });
    let relayed = api.call(
        "POST /api/v1/runs/{run}/measure",
        &[("X-Forwarded-For", "192.0.2.1")],
        order.clone(),
    );
    assert_eq!(relayed.0, 403);

    let duel =
        |first, pairs| json!({ "first": first, "second": "builtin", "pairs": pairs, "nodes": 1 });
    for (route, body, code, cause) in [
        ("POST /api/v1/runs/{run}/measure", order, 400, "cannot find the engine"),
        ("POST /api/v1/runs/{run}/match", duel("/etc/passwd", 1), 400, "a net is builtin"),
        ("POST /api/v1/runs/{run}/match", duel("gen:0", 0), 400, "pairs is from 1"),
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
