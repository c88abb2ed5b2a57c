//! Peers that take more than their share: none of them can end a run, or keep others out.

use std::io::{Read, Write};
use std::net::TcpStream;

use pawl_proto::v1::work_client::WorkClient;
use pawl_proto::v1::{Holder, Progress};
use pawl_proto::{JoinSource, Link, LinkError};

use crate::stage::{PAWL, Process, QUICK_RUN, Stage, TIMEOUT, count, get};

/// It may have only 256 files open.
fn start_confined(stage: &Stage, arguments: &str) -> Process {
    let script = format!("ulimit -n 256; exec '{PAWL}' {arguments}");
    Process::of(stage.command("sh", "-c").arg(script))
}

fn address_in(url: &str) -> String {
    url.split('/').nth(2).unwrap().to_owned()
}

#[test]
fn idle_connections_on_every_port_keep_out_no_worker_and_no_admin() {
    let stage = Stage::new();
    let mut run = start_confined(&stage, QUICK_RUN);
    let dashboard = address_in(&run.wait_for_word("http://"));
    let rooms = get(&format!("http://{dashboard}/api/v1/club/rooms"));
    let friends = address_in(&rooms[rooms.find("http://").unwrap()..]);
    let grpc = std::fs::read_to_string(stage.path("data/address")).unwrap();
    let _idle: Vec<_> = [grpc.trim(), &dashboard, &friends]
        .into_iter()
        .flat_map(|address| (0..300).map(move |_| TcpStream::connect(address).unwrap()))
        .collect();

    let _worker = stage.start("worker --name late --threads 1");
    stage.status_when(&mut run, |status| {
        let mut workers = status["workers"].as_array().unwrap().iter();
        workers.any(|worker| worker["name"] == "late" && count(worker, "games") > 0)
    });
    stage.stdout("admin pause");
    get(&format!("http://{dashboard}/api/v1/runs"));
    get(&format!("http://{friends}/api/v1/rooms"));
}

#[test]
fn a_connection_that_never_finishes_its_handshake_or_its_headers_is_closed() {
    let stage = Stage::new();
    let mut run = stage.start(&format!("{QUICK_RUN} --set disk.min_free_mb=1e12"));
    let dashboard = address_in(&run.wait_for_word("http://"));
    let grpc = std::fs::read_to_string(stage.path("data/address")).unwrap();
    let beginnings = [(grpc.trim(), "\x16\x03\x01"), (&dashboard, "GET / HTTP/1.1\r\nHost: loc")];
    for mut stream in beginnings.map(|(address, beginning)| {
        let mut stream = TcpStream::connect(address).unwrap();
        stream.write_all(beginning.as_bytes()).unwrap();
        stream.set_read_timeout(Some(TIMEOUT)).unwrap();
        stream
    }) {
        stream.read_to_end(&mut Vec::new()).unwrap();
    }
}

#[tokio::test]
async fn an_invited_machine_has_only_so_many_connections_and_others_still_get_in() {
    let stage = Stage::new();
    let mut coordinator = start_confined(&stage, "coordinator");
    coordinator.wait_for_word("Listening");
    let join = stage.stdout("admin invite guest");
    let call = async |source| {
        let link = Link::open(source).await.unwrap();
        let progress =
            Progress { holder: Some(Holder::new("other".into())), ..Progress::default() };
        let report = async |transport| WorkClient::new(transport).report_progress(progress).await;
        link.call_once(report).await.map(|_| link)
    };
    let mut links = Vec::new();
    let refusal = loop {
        match call(JoinSource::Given(join.parse().unwrap())).await {
            Ok(link) => links.push(link),
            Err(refusal) => break refusal,
        }
    };
    assert_eq!(links.len(), 32);
    assert!(matches!(refusal, LinkError::Exhausted(why) if why.contains("most for one machine")));
    assert!(call(JoinSource::File(stage.path("data/join/worker"))).await.is_ok());
}

#[cfg(target_os = "linux")]
#[test]
fn a_worker_lowers_the_priority_of_a_session_of_its_own_and_ends_with_its_parent() {
    let read = |path: String| std::fs::read_to_string(path).unwrap_or_default();
    let has_autogroups = read("/proc/sys/kernel/sched_autogroup_enabled".into()).trim() == "1";
    let own_group = read("/proc/self/autogroup".into());
    let stage = Stage::new();
    let mut command = stage.command(PAWL, "worker");
    let mut worker = Process::of(command.env_remove("PAWL_NORMAL_PRIORITY"));
    worker.wait_for_word("Waiting");
    let child = read(format!("/proc/{0}/task/{0}/children", worker.id()));
    assert_eq!(child.is_empty(), !has_autogroups);
    assert_eq!(read("/proc/self/autogroup".into()), own_group);
    if has_autogroups {
        let child = child.trim();
        assert!(read(format!("/proc/{child}/autogroup")).contains("nice 19"));
        let mut witness = stage.start("coordinator --data other");
        drop(worker);
        witness.wait_for(|_| read(format!("/proc/{child}/cmdline")).is_empty().then_some(()));
    }
}
