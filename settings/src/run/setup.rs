//! Setting up a coordinator, or a training without one, from a run's settings.

use std::time::Duration;

use pawl_alphabeta::Simd;
use pawl_arena::{AnyNet, Fingerprint};
use pawl_coordinator::Setup;
use pawl_data::UsageError;
use pawl_games::GameKind;
use pawl_nnue::NetHeader;
use pawl_proto::outside_net;
use pawl_proto::versions::NET_FORMAT;
use pawl_trainer::Solo;

use super::declarations::declare;
use super::settings::Settings;
use super::sources::revise;

// Workers and trainers declare this format, and `pawl-proto` may not ask the engine for it.
const _: () = assert!(NET_FORMAT == NetHeader::VERSION as u32);

impl Settings {
    /// The setup of a coordinator that only this process can reach, and that never stops by itself.
    pub fn coordinator_setup(&self) -> Setup {
        let check_net = |game, bytes: &[u8]| {
            if outside_net::unwrap(bytes).is_some() && game == GameKind::Chess {
                return Ok(outside_net::KIND.to_owned());
            }
            let net = AnyNet::from_bytes(bytes).and_then(|net| net.of_game(game));
            net.map(|net| net.kind()).map_err(|why| why.to_string())
        };
        let engine_id = Fingerprint::take(Simd::best()).engine_id;
        let mut setup = Setup::new(self.plan(), revise, check_net, engine_id);
        setup.declare = declare;
        setup.net_cost = |bytes| AnyNet::from_bytes(bytes).map_or(0, |net| net.cost_percent());
        setup
    }

    /// A training of the `learner` on files, and not in a run. One for Janggi ends within `time`.
    pub fn training_on_files(
        mut self,
        learner: &str,
        time: Option<Duration>,
    ) -> Result<Solo, UsageError> {
        // The files are all that there is, so the shape is the one that was asked for.
        self.nnue.grow = false;
        self.texel.window = usize::MAX;
        self.mcts.record_epochs = self.mcts.epochs;
        self.mcts.minutes = time.unwrap_or(Duration::MAX).as_secs_f64() / 60.0;
        let learner = self.learners().pop().filter(|last| last.name == learner);
        let learner = learner.ok_or(UsageError("choose the learner with --learner".into()))?;
        Ok(Solo::new(learner.name, learner.recipe, self.seed))
    }
}
