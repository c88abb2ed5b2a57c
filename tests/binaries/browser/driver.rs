//! Headless Chromium, driven as a reader would: by what the page says.

use std::time::{Duration, Instant};

use fantoccini::actions::{InputSource, KeyAction, KeyActions};
use fantoccini::elements::Element;
use fantoccini::key::Key;
use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};

use crate::stage::{Process, Stage, TIMEOUT, agent};

pub(super) struct Browser {
    pub(super) client: Client,
    session: String,
    _driver: Process,
}

impl Browser {
    pub(super) async fn open(stage: &Stage, url: &str) -> Self {
        let mut driver = Process::of(&mut stage.command("chromedriver", "--port=0"));
        let port = driver.wait_for(|driver| {
            let log = driver.log();
            Some(log.split_once("successfully on port ")?.1.split_once('.')?.0.to_owned())
        });
        let arguments = [
            "--headless",
            "--no-sandbox",
            "--no-proxy-server",
            "--disable-dev-shm-usage",
            "--disable-background-networking",
            "--window-size=1280,900",
        ];
        let Value::Object(wanted) = json!({
            "goog:chromeOptions": { "args": arguments },
            "goog:loggingPrefs": { "browser": "SEVERE" },
        }) else {
            unreachable!()
        };
        let address = format!("http://127.0.0.1:{port}");
        let mut builder = ClientBuilder::new(HttpConnector::new());
        let client = builder.capabilities(wanted).connect(&address).await.unwrap();
        let session = format!("{address}/session/{}", client.session_id().await.unwrap().unwrap());
        let browser = Self { client, session, _driver: driver };
        browser.client.goto(url).await.unwrap();
        browser
    }

    /// Does `act` on the first visible element that `xpath` finds, as soon as that works.
    pub(super) async fn on<T, E>(
        &self,
        xpath: &str,
        act: impl AsyncFn(Element) -> Result<T, E>,
    ) -> T {
        let began = Instant::now();
        loop {
            for element in self.client.find_all(Locator::XPath(xpath)).await.unwrap_or_default() {
                if element.is_displayed().await.unwrap_or(false)
                    && let Ok(done) = act(element).await
                {
                    return done;
                }
            }
            if began.elapsed() > TIMEOUT / 2 {
                let text = self.run("return document.body.innerText").await;
                panic!("no {xpath} in {text}; the console has {:?}", self.errors());
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }

    pub(super) async fn text(&self, xpath: &str) -> String {
        self.on(xpath, async |element| element.text().await).await
    }

    /// Waits until the card with this title says `text`.
    pub(super) async fn see(&self, card: &str, text: &str) {
        self.text(&format!("{}[contains(., \"{text}\")]", within(card))).await;
    }

    pub(super) async fn click(&self, xpath: &str) {
        self.on(&format!("{xpath}[not(@disabled)]"), async |element| element.click().await).await;
    }

    pub(super) async fn press(&self, card: &str, button: &str) {
        self.click(&format!("{}//button[.=\"{button}\"]", within(card))).await;
    }

    /// `path` is a page, or its group and the page, such as `Cluster/Fleet`.
    pub(super) async fn go(&self, path: &str) {
        for name in path.split('/') {
            self.click(&format!("//nav/a[.='{name}']")).await;
            self.text(&format!("//nav/a[.='{name}'][@aria-current]")).await;
        }
    }

    /// Waits until a script's expression is true.
    pub(super) async fn until(&self, expression: &str) {
        let holds = async |_| {
            self.run(&format!("return {expression}")).await.as_bool().filter(|&it| it).ok_or(())
        };
        self.on("//body", holds).await;
    }

    pub(super) async fn see_toast(&self, text: &str) {
        self.text(&format!("//*[@id='toast'][contains(., \"{text}\")]")).await;
    }

    /// Waits until the header says `state`.
    pub(super) async fn see_state(&self, state: &str) {
        self.text(&format!("//*[@id='connection'][.='{state}']")).await;
    }

    /// Sets the size of the page, which that of the window only approaches.
    pub(super) fn resize(&self, width: u32, height: u32) {
        let params =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        let command = json!({ "cmd": "Emulation.setDeviceMetricsOverride", "params": params });
        let url = format!("{}/goog/cdp/execute", self.session);
        assert_eq!(agent().post(url).send(command.to_string()).unwrap().status(), 200);
    }

    pub(super) async fn choose(&self, name: &str, value: &str) {
        self.on(&format!("//select[@name='{name}']"), async |list| {
            list.select_by_value(value).await
        })
        .await;
    }

    pub(super) async fn fill(&self, name: &str, text: &str) {
        self.on(&format!("//*[self::input or self::textarea][@name='{name}']"), async |input| {
            input.clear().await?;
            input.send_keys(text).await
        })
        .await;
    }

    /// They go to whatever has the focus.
    pub(super) async fn type_keys(&self, keys: &[Key]) {
        self.type_text(&keys.iter().map(|&key| char::from(key)).collect::<String>()).await;
    }

    pub(super) async fn type_text(&self, text: &str) {
        let mut keyboard = KeyActions::new("keyboard".into());
        for value in text.chars() {
            keyboard = keyboard.then(KeyAction::Down { value }).then(KeyAction::Up { value });
        }
        self.client.perform_actions(keyboard).await.unwrap();
    }

    pub(super) async fn run(&self, script: &str) -> Value {
        self.client.execute(script, Vec::new()).await.unwrap()
    }

    /// The console's errors since this was last called.
    pub(super) fn errors(&self) -> Vec<String> {
        let asked = agent().post(format!("{}/se/log", self.session)).send(r#"{"type":"browser"}"#);
        let log: Value =
            serde_json::from_str(&asked.unwrap().body_mut().read_to_string().unwrap()).unwrap();
        log["value"].as_array().unwrap().iter().map(|entry| entry["message"].to_string()).collect()
    }

    /// Chromium logs each request that fails, so a test that provokes some names them.
    #[track_caller]
    pub(super) fn assert_no_errors_but(&self, expected: &str) {
        let errors = self.errors();
        assert!(
            errors.iter().all(|error| !expected.is_empty() && error.contains(expected)),
            "{errors:?}"
        );
    }
}

/// Killing the driver would leave the browser running.
impl Drop for Browser {
    fn drop(&mut self) {
        agent().delete(&self.session).call().ok();
    }
}

pub(super) fn within(card: &str) -> String {
    format!("//*[(self::section or self::dialog) and starts-with(@aria-label, \"{card}\")]")
}
