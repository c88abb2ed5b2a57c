//! Several trainers, and many downloads at once.

use std::fs;

use pawl_proto::v1::FileRef;
use pawl_proto::v1::files_client::FilesClient;
use pawl_proto::{JoinSource, Link};

use crate::stage::Stage;

#[test]
fn two_trainers_train_variants_side_by_side_and_the_gates_judge_each() {
    let stage = Stage::new();
    let mut coordinator =
        stage.start("coordinator --preset quick --seed 1 --learner texel --generations 2 --set variants=texel.pull=10,100");
    let _trainers =
        ["a", "b"].map(|name| stage.start(&format!("trainer --threads 1 --name {name}")));
    stage.status_when(&mut coordinator, |status| status["trainers"][1]["name"] == "b");
    let _worker = stage.start("worker --threads 2");
    assert!(coordinator.wait().success(), "{}", coordinator.log());

    let status = stage.json("status");
    let generations = status["generations"].as_array().unwrap();
    let mut variants: Vec<_> =
        generations.iter().map(|it| it["variant"].as_str().unwrap()).collect();
    variants.sort_unstable();
    assert_eq!(variants, ["texel.pull=10.0", "texel.pull=100.0"]);
    assert_ne!(generations[0]["id"], generations[1]["id"]);
    assert_eq!((&generations[0]["promoted"], &generations[1]["parent"]), (&true.into(), &1.into()));
}

#[test]
fn variants_that_would_all_be_the_same_are_refused() {
    let stage = Stage::new();
    for (variants, message) in [
        ("nnue.width=128", "from 2 to 8 values"),
        ("nnue.width=128,128", "the value 128 twice"),
        ("nnue.width=128,100", "in the variant nnue.width=100"),
        ("nnue.widht=128,256", "did you mean nnue.width"),
        ("gates.nodes=100,200", "which gates.nodes does not say"),
        ("mcts.batch=64,128", "which this run does not train"),
    ] {
        stage.assert_fails(&format!("coordinator --set variants={variants}"), 2, message);
    }
}

#[test]
fn a_trainer_keeps_the_archive_on_its_own_disk() {
    let stage = Stage::new();
    let small = "--set buffer.positions=2000 --set nnue.first_positions=10000 --set nnue.pretrain_positions=0 \
                 --set nnue.archive_epochs=2";
    let mut coordinator = stage
        .start(&format!("coordinator --preset quick --learner nnue --start classical {small}"));
    let _worker = stage.start("worker --threads 1");
    let _trainer = stage.start("trainer --threads 1 --archive-cache copy");
    stage.status_when(&mut coordinator, |status| {
        status["activity"]["stage"] == "selection" || status["generations"][0].is_object()
    });

    let copies: Vec<_> =
        fs::read_dir(stage.path("copy")).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert!(!copies.is_empty());
    for name in copies.iter().map(|name| name.to_str().unwrap()) {
        assert!(stage.path(format!("data/files/{}/{name}", &name[..2])).exists());
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn downloads_that_nobody_reads_keep_no_other_waiting() {
    let stage = Stage::new();
    let _coordinator = stage.start("coordinator");
    let link = async |role: &str| {
        Link::open(JoinSource::File(stage.path("data/join").join(role))).await.unwrap()
    };
    let file: Vec<u8> = (0..8_000_000_u32).map(|index| (index % 251) as u8).collect();
    let id = link("trainer").await.upload(&file).await.unwrap();

    let mut stalled = Vec::new();
    for _ in 0..40 {
        let mut client = FilesClient::new(link("worker").await.transport());
        stalled.push(client.download(FileRef { id: id.clone() }).await.unwrap());
    }
    assert!(link("worker").await.download(&id).await.unwrap() == file);
}
