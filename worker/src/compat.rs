//! What keeps the released API as it was.

use std::panic::{RefUnwindSafe, UnwindSafe};

use crate::{Engines, Worker};

// These were released as unwind safe. Their locks only lack the marker.
impl UnwindSafe for Worker {}
impl UnwindSafe for Engines {}
impl RefUnwindSafe for Engines {}
