//! What the coordinator knows of a learner.

/// A way of training, as far as the coordinator needs to know it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Learner {
    /// What trainers call it.
    pub name: String,
    /// The positions that the run must have before it is first trained.
    pub first_positions: u64,
    /// The fresh positions that it waits for after that.
    pub fresh_positions: u64,
    /// Beyond this many positions in the run, it waits for more fresh ones in proportion; 0 if never.
    #[doc(hidden)]
    pub growth_positions: u64,
    /// The most fresh positions that growth and failed candidates may make it wait for, beside the
    /// buffer's size.
    #[doc(hidden)]
    pub max_fresh_positions: u64,
    /// The most of the archive's positions that it passes over once they have outgrown the buffer;
    /// 0 if it reads only the buffer.
    pub rehearsal_positions: u64,
    /// Training on the archive waits until the archive has grown by this share.
    pub rehearsal_growth: f64,
    /// The share of the run's positions, from the newest back, that training on the archive reads.
    #[doc(hidden)]
    pub archive_share: f64,
    /// Larger nets that it may not go on to by itself: the training positions that each needs, from
    /// the fewest, and what people call it.
    #[doc(hidden)]
    pub larger_nets: Vec<(u64, String)>,
    /// Its settings as JSON, which go to the trainer unread.
    pub recipe: String,
    /// The recipes that are trained side by side in place of that one, if any: the setting in which
    /// each differs from it, as `KEY=VALUE`, and its JSON.
    #[doc(hidden)]
    pub variants: Vec<(String, String)>,
    /// The settings that a trainer must declare that it knows, as `LEARNER.KEY`.
    #[doc(hidden)]
    pub needs: Vec<String>,
}

impl Learner {
    /// Makes a learner that reads only the buffer.
    pub fn new(name: &str, first_positions: u64, fresh_positions: u64, recipe: String) -> Self {
        Self {
            name: name.to_owned(),
            first_positions,
            fresh_positions,
            growth_positions: 0,
            max_fresh_positions: u64::MAX,
            rehearsal_positions: 0,
            rehearsal_growth: 0.0,
            archive_share: 1.0,
            larger_nets: Vec::new(),
            recipe,
            variants: Vec::new(),
            needs: Vec::new(),
        }
    }

    /// The recipe of a `variant`, or its own if that is empty.
    pub(crate) fn recipe_of(&self, variant: &str) -> Option<&String> {
        let named = self.variants.iter().find(|(name, _)| name == variant);
        named.map(|(_, recipe)| recipe).or(variant.is_empty().then_some(&self.recipe))
    }
}
