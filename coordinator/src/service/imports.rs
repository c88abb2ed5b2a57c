//! Parts of imported files, as they come from the admin and back from the workers that score them.

use pawl_games::{Entry, GameKind};
use pawl_proto::v1::{Batch, Holder, ImportRequest, Ply, SubmitScoresRequest};
use pawl_proto::{BATCH_VERSION, FileId};
use prost::Message;
use tonic::{Code, Status};

use super::{Service, one_line};
use crate::core::{BatchSummary, Core, HeldScoring};
use crate::storage::Hold;

/// The run that a part is for, and what it has of that part.
struct Destination {
    run: String,
    game: GameKind,
    min_free_mb: u64,
    is_known: bool,
    known_file: Option<String>,
}

impl Service {
    /// Says whether the part counts.
    pub(crate) async fn import_part(&self, request: ImportRequest) -> Result<bool, Status> {
        let ImportRequest { run, source, part, scorer } = request;
        let Batch { games, positions, .. } = part.unwrap_or_default();
        let part = Batch { games, positions, ..Batch::default() };
        let digest = FileId::of(&part.encode_to_vec()).to_string();
        let asked = digest.clone();
        let by = scorer.clone();
        let look_up = self.core.ask(move |core| {
            core.check_run(&run).map(|()| Destination {
                run: core.run.id.clone(),
                game: core.run.game,
                min_free_mb: core.config.policy.disk.min_free_mb,
                is_known: core.has_imported(&asked, by.as_ref()),
                known_file: core.imported_file(&asked),
            })
        });
        let Destination { run, game, min_free_mb, is_known, known_file } = look_up.await??;
        let lost_file = match known_file {
            Some(file) if !self.is_whole(&file).await? => Some(file),
            _ => None,
        };
        if let Some(scorer) = &scorer {
            self.files.renew_upload(&scorer.net);
        }
        if is_known && lost_file.is_none() {
            return Ok(false);
        }
        let net_format = match &scorer {
            Some(scorer) => self.checked_net(&scorer.net).await?.format,
            None => 0,
        };
        let batch = Batch {
            version: BATCH_VERSION,
            run: run.clone(),
            game: game.to_string(),
            source: one_line(&source),
            // This keeps its file apart from that of the same part imported in another way.
            engine_id: scorer
                .as_ref()
                .map_or(String::new(), |by| format!("{} {}", by.net, by.nodes)),
            ..part
        };
        let searches = batch.searches() as u32;
        let store = move |service: &Self| {
            service.check_room(batch.encoded_len(), min_free_mb)?;
            service.store_part(game, digest, &batch)
        };
        let (part, hold) = self.blocking(store).await?;
        let accept = self.core.ask_holding(Some(hold), move |core| {
            core.check_run(&run).map(|()| {
                if let Some(file) = lost_file {
                    core.forget_import(&part.digest, &file);
                }
                match scorer {
                    Some(scorer) => core.accept_unscored(part, searches, scorer, net_format),
                    None => core.accept_import(part),
                }
            })
        });
        Ok(accept.await??)
    }

    /// Whether a file is neither pruned, missing nor damaged.
    async fn is_whole(&self, file: &str) -> Result<bool, Status> {
        match self.load(file).await {
            Ok(_) => Ok(self.files.is_named(file)),
            Err(lost) if lost.code() == Code::NotFound => Ok(false),
            Err(other) => Err(other),
        }
    }

    /// Says whether the scores count.
    pub(super) async fn take_scores(
        &self,
        request: SubmitScoresRequest,
        holder: Holder,
    ) -> Result<bool, Status> {
        let SubmitScoresRequest { job, choices, .. } = request;
        let asked = job.clone();
        let worker = holder.name.clone();
        let (game, held) =
            self.core.ask(move |core| (core.run.game, core.held_scoring(&asked, &worker))).await?;
        let Some(HeldScoring { job: scoring, engine_id, is_audit }) = held? else {
            return Ok(false);
        };
        let unscored = Batch::decode(&*self.load(&scoring.batch).await?);
        let mut batch = unscored.map_err(|error| Status::not_found(error.to_string()))?;
        if choices.len() != batch.searches() {
            let wanted = batch.searches();
            let given = choices.len();
            return Err(Status::invalid_argument(format!(
                "the job has {wanted} positions, not {given}"
            )));
        }
        let encoded = choices.iter().flat_map(Message::encode_length_delimited_to_vec);
        let digest = FileId::of(&encoded.collect::<Vec<_>>()).to_string();
        apply(&choices, &mut batch);
        batch.engine_id = engine_id;
        batch.job = scoring.id.unwrap_or_default().number;
        batch.worker = holder.name.clone();
        batch.conditions = scoring.conditions;
        let (part, hold) = if is_audit {
            (BatchSummary::of_entries(digest, &[]), None)
        } else {
            let store = move |service: &Self| service.store_part(game, digest, &batch);
            self.blocking(store).await.map(|(part, hold)| (part, Some(hold)))?
        };
        let accept = move |core: &mut Core| core.accept_scored(&job, &holder.name, part);
        Ok(self.core.ask_holding(hold, accept).await??)
    }

    fn store_part(
        &self,
        game: GameKind,
        digest: String,
        batch: &Batch,
    ) -> Result<(BatchSummary, Hold), Status> {
        let check = |entry: Result<Entry, _>| -> Result<Entry, Box<dyn std::error::Error>> {
            let entry = entry?;
            if let Entry::Game(record) = &entry {
                game.replay(record)?;
            }
            Ok(entry)
        };
        let entries = batch.entries().map(check).collect::<Result<Vec<_>, _>>();
        let entries = entries.map_err(|why| {
            Status::invalid_argument(format!("a game or position is unusable: {why}"))
        })?;
        let mut part = BatchSummary::of_entries(digest, &entries);
        let bytes = batch.encode_to_vec();
        let hold = self.store(&bytes)?;
        part.file = Some((hold.id(), bytes.len() as u64));
        Ok((part, hold))
    }
}

/// A position stays quiet only if the engine's move is as quiet as any that was played.
fn apply(choices: &[Ply], batch: &mut Batch) {
    let mut choices = choices.iter();
    for (ply, choice) in batch.games.iter_mut().flat_map(|game| &mut game.plies).zip(&mut choices) {
        ply.mover_score = choice.mover_score;
        ply.quiet = ply.quiet && choice.quiet;
    }
    batch.positions.retain_mut(|lone| {
        let quiet = choices.next().filter(|choice| choice.quiet);
        quiet.inspect(|choice| lone.mover_score = choice.mover_score).is_some()
    });
}
