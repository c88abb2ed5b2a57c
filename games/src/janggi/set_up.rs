//! The four ways in which a side may place its horses and elephants.

/// The horses and elephants on the files b, c, g and h, for either side.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct SetUp(usize);

impl SetUp {
    pub(crate) const ALL: [Self; 4] = [Self(0), Self(1), Self(2), Self(3)];

    /// As records name it: 마 is a horse, and 상 an elephant.
    pub(crate) fn name(self) -> &'static str {
        ["마상상마", "마상마상", "상마상마", "상마마상"][self.0]
    }

    /// The FEN at the start of a game.
    pub(crate) fn start(cho: Self, han: Self) -> String {
        let [cho, han] =
            [cho, han].map(|own| ["rnba1abnr", "rnba1anbr", "rbna1abnr", "rbna1anbr"][own.0]);
        let middle = "4k4/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/4K4";
        format!("{han}/{middle}/{} w - - 0 1", cho.to_ascii_uppercase())
    }
}
