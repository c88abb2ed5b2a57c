//! An HTTP server whose every answer is written by the test.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

pub(crate) struct Server {
    pub(crate) url: String,
    calls: Receiver<Call>,
}

/// A request that waits for its answer. Dropping it cuts the connection.
pub(crate) struct Call {
    /// Such as `GET /api/account`.
    pub(crate) route: String,
    headers: Vec<String>,
    pub(crate) body: Vec<u8>,
    pub(crate) arrived: Instant,
    stream: TcpStream,
}

impl Server {
    pub(crate) fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (sender, calls) = channel();
        std::thread::spawn(move || {
            listener.incoming().try_for_each(|stream| sender.send(Call::read(stream.unwrap())).ok())
        });
        Self { url, calls }
    }

    pub(crate) fn next(&self) -> Call {
        self.calls.recv_timeout(Duration::from_secs(120)).expect("a request comes")
    }

    #[track_caller]
    pub(crate) fn expect(&self, route: &str) -> Call {
        let call = self.next();
        assert_eq!(call.route, route);
        call
    }
}

impl Call {
    fn read(stream: TcpStream) -> Self {
        let mut reader = BufReader::new(&stream);
        let lines = reader.by_ref().lines().map(Result::unwrap);
        let mut headers: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
        let route = headers.remove(0).trim_end_matches(" HTTP/1.1").to_owned();
        let length = header(&headers, "content-length").map_or(0, |text| text.parse().unwrap());
        let mut body = vec![0; length];
        reader.read_exact(&mut body).unwrap();
        Self { route, headers, body, arrived: Instant::now(), stream }
    }

    pub(crate) fn header(&self, name: &str) -> &str {
        header(&self.headers, name).unwrap()
    }

    /// The body goes on until the call is dropped.
    pub(crate) fn answer(mut self, status: u16, body: impl ToString) -> Self {
        self.send(format!(
            "HTTP/1.1 {status} Mock\r\nConnection: close\r\n\r\n{}",
            body.to_string()
        ));
        self
    }

    /// Adds a line to the body.
    pub(crate) fn send(&mut self, line: impl ToString) {
        self.stream.write_all((line.to_string() + "\n").as_bytes()).unwrap();
    }
}

fn header<'h>(headers: &'h [String], name: &str) -> Option<&'h str> {
    let mut fields = headers.iter().filter_map(|line| line.split_once(": "));
    fields.find(|(each, _)| each.eq_ignore_ascii_case(name)).map(|(_, value)| value)
}
