//! A job's limits, in the form that the engine takes.

use pawl_alphabeta::Limits;
use pawl_proto::v1::Conditions;

pub(crate) fn search_limits(limits: Conditions) -> Limits {
    Limits::nodes(limits.soft_nodes, limits.hard_nodes)
}

pub(crate) fn table_bytes(limits: Conditions) -> usize {
    (limits.table_kib as usize) << 10
}
