//! Completing a test as a user has typed it, for the command line and the dashboard alike.

use pawl_arena::{Limit, PlayerName, TimeControl, check_reference, engine_name};
use pawl_games::GameKind;
use pawl_proto::v1::{TestPlayer, TestSpec, TunedParameter};
use pawl_rating::spsa::read_parameters;

use crate::usage::UsageError;

/// A test without an SPRT has this many pairs unless the user says otherwise.
const USUAL_PAIRS: u32 = 100;

/// Fills in the pairs and the nodes that `spec` leaves open, and writes its clocks in one way.
pub fn complete_limits(spec: &mut TestSpec, game: GameKind) -> Result<(), UsageError> {
    if spec.max_pairs == 0 {
        spec.max_pairs = if spec.sprt.is_some() { TestSpec::MAX_PAIRS } else { USUAL_PAIRS };
    }
    for player in spec.players.iter_mut().filter(|it| it.nodes == 0 && it.time_control.is_empty()) {
        player.nodes = Limit::default_nodes(game);
    }
    let clocks = spec.players.iter_mut().map(|player| &mut player.time_control);
    for clock in clocks.chain([&mut spec.then_time_control]).filter(|clock| !clock.is_empty()) {
        let read = clock.parse::<TimeControl>();
        *clock = read.map_err(|why| UsageError(format!("{clock:.40?}: {why}")))?.to_string();
    }
    spec.rule().check().map_err(UsageError)
}

/// Fills in the engine of the PLAYER in the name of `player`, and gives the net that must still be
/// uploaded for it.
pub fn complete_player(player: &mut TestPlayer) -> Result<Option<PlayerName>, UsageError> {
    let Ok(name) = player.name.parse::<PlayerName>();
    let (engine, reference) = match &name {
        PlayerName::Outside(engine) => (engine, None),
        PlayerName::Git { engine, reference } => (engine, Some(reference)),
        _ if !player.net_name.is_empty() => {
            return Err(UsageError(format!("{name} is a net itself, and takes no other")));
        }
        _ => return Ok(player.net.is_empty().then_some(name)),
    };
    player.engine = engine_name(engine).map_err(|why| {
        UsageError(format!(
            "on the cluster an engine goes by the name that workers have for it; {why}"
        ))
    })?;
    if let Some(reference) = reference {
        check_reference(reference).map_err(|why| UsageError(format!("{name}: {why}")))?;
        player.git_ref.clone_from(reference);
    }
    player.name = name.to_string();
    let Ok(net) = player.net_name.parse();
    Ok((player.net.is_empty() && !player.net_name.is_empty()).then_some(net))
}

/// Gives `player` the net that has `id`, and the `name` that no promotion changes.
pub fn set_net(player: &mut TestPlayer, name: String, id: String) {
    player.net = id;
    match player.engine.is_empty() {
        true => player.name = name,
        false => player.net_name = name,
    }
}

/// The parameters of a tune, from lines in OpenBench's or fishtest's form.
pub fn tuned_parameters(text: &str) -> Result<Vec<TunedParameter>, UsageError> {
    Ok(read_parameters(text).map_err(UsageError)?.into_iter().map(Into::into).collect())
}
