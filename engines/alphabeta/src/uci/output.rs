//! What the engine says.

use std::fmt::Display;
use std::io::Write;

use cozy_chess::{Board, Move};
use parking_lot::Mutex;
use pawl_games::chess::write_move;

use crate::search_result::{Line, SearchResult};

/// The stream to the GUI, shared by the thread that reads and the one that searches.
pub(super) struct Output<'w>(pub(super) Mutex<&'w mut (dyn Write + Send)>);

impl Output<'_> {
    /// A GUI that has gone also closes the input, which is what ends the engine.
    pub(super) fn say(&self, line: impl Display) {
        let line = line.to_string().replace(char::is_control, " ") + "\n";
        let mut writer = self.0.lock();
        writer.write_all(line.as_bytes()).and_then(|()| writer.flush()).ok();
    }

    pub(super) fn notice(&self, text: impl Display) {
        self.say(format_args!("info string {text}"));
    }
}

/// How search results are written.
#[derive(Clone, Copy)]
pub(super) struct Style {
    pub(super) lines: usize,
    pub(super) chess960: bool,
    pub(super) show_wdl: bool,
}

impl Style {
    pub(super) fn info(self, board: &Board, result: &SearchResult) -> impl Iterator<Item = String> {
        let SearchResult { depth, selective_depth, nodes, tablebase_hits, hashfull, time, .. } =
            *result;
        let speed = (nodes as f64 / time.as_secs_f64().max(1e-6)) as u64;
        result.lines.iter().zip(1..=self.lines).map(move |(line, rank)| {
            let [win, draw, loss] = line.score.win_draw_loss();
            let wdl =
                if self.show_wdl { format!(" wdl {win} {draw} {loss}") } else { String::new() };
            format!(
                "info depth {depth} seldepth {selective_depth} multipv {rank} score {}{wdl} \
                 nodes {nodes} nps {speed} hashfull {hashfull} tbhits {tablebase_hits} \
                 time {} pv {}",
                line.score,
                time.as_millis(),
                self.line(board, line).join(" "),
            )
        })
    }

    pub(super) fn best_move(self, board: &Board, line: &Line) -> String {
        let moves = self.line(board, line);
        format!("bestmove {}", moves[..moves.len().min(2)].join(" ponder "))
    }

    fn line(self, board: &Board, line: &Line) -> Vec<String> {
        self.moves(board, [&line.first].into_iter().chain(&line.rest))
    }

    /// `moves`, which follow each other from `board`, as the GUI reads them.
    pub(super) fn moves<'m>(
        self,
        board: &Board,
        moves: impl IntoIterator<Item = &'m Move>,
    ) -> Vec<String> {
        let mut board = board.clone();
        let write = |&mv| {
            let text = write_move(&board, mv, self.chess960);
            board.play_unchecked(mv);
            text
        };
        moves.into_iter().map(write).collect()
    }
}
