//! What keeps the released API as it was.

use std::panic::{RefUnwindSafe, UnwindSafe};

use crate::Site;

// It was released as unwind safe. The locks of parking_lot only lack the marker.
impl UnwindSafe for Site {}
impl RefUnwindSafe for Site {}
