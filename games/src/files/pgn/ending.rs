//! Why a game ended, in the words of the servers and match runners that write it.

use super::tags::Tags;
use crate::Ending;

/// Each phrase is in lower case, and matches whole words or, where it ends without a space, their start.
const PHRASES: [(&str, Ending); 24] = [
    (" on time ", Ending::OutOfTime),
    (" time forfeit", Ending::OutOfTime),
    (" timeforfeit", Ending::OutOfTime),
    (" out of time ", Ending::OutOfTime),
    (" outoftime ", Ending::OutOfTime),
    (" timeout ", Ending::OutOfTime),
    (" time out ", Ending::OutOfTime),
    (" timed out ", Ending::OutOfTime),
    (" time loss ", Ending::OutOfTime),
    (" time expired ", Ending::OutOfTime),
    (" flagged ", Ending::OutOfTime),
    (" flag f", Ending::OutOfTime),
    (" zeitüberschreitung ", Ending::OutOfTime),
    (" por tiempo ", Ending::OutOfTime),
    (" au temps ", Ending::OutOfTime),
    (" illegal move", Ending::IllegalMove),
    (" rules infraction ", Ending::IllegalMove),
    (" abandoned ", Ending::Abandonment),
    (" abandonment ", Ending::Abandonment),
    (" disconnect", Ending::Abandonment),
    (" stall", Ending::Abandonment),
    (" forfeit", Ending::Abandonment),
    (" left the game ", Ending::Abandonment),
    (" adjudicat", Ending::Adjudication),
];
/// What a tag may say in one word, which in a comment could mean anything.
const TAG_WORDS: [(&str, Ending); 6] = [
    (" time ", Ending::OutOfTime),
    (" clock ", Ending::OutOfTime),
    (" flag ", Ending::OutOfTime),
    (" crash", Ending::Abandonment),
    (" emergency ", Ending::Abandonment),
    (" death ", Ending::Abandonment),
];
/// A longer comment on the last move is an annotator's, and not a server's.
const MAX_COMMENT_WORDS: usize = 20;

/// The ending by the tags, and by the comment after the last move. A forfeit in either counts.
pub(super) fn read(tags: &Tags, last_comment: &str) -> Ending {
    let players = tags.players();
    let tagged = ["Termination", "TerminationDetails"].map(|tag| tags.get(tag).unwrap_or_default());
    let tagged = words(&tagged.join(" "), &players);
    let comment = words(last_comment, &players);
    let is_short = comment.split_whitespace().count() <= MAX_COMMENT_WORDS;
    let in_tags =
        PHRASES.into_iter().chain(TAG_WORDS).filter(|(phrase, _)| tagged.contains(phrase));
    let in_comment = PHRASES.into_iter().filter(|(phrase, _)| is_short && comment.contains(phrase));
    let endings: Vec<_> = in_tags.chain(in_comment).map(|(_, ending)| ending).collect();
    let forfeit = endings.iter().find(|ending| ending.is_forfeit());
    forfeit.or(endings.first()).copied().unwrap_or(Ending::Declared)
}

/// The words of `text` in lower case, with a space on each side. A player's name at its start is left
/// out, since that may have any word in it.
fn words(text: &str, players: &[String; 2]) -> String {
    let text = text.trim();
    let after_name =
        |name: &String| text.strip_prefix(name.as_str()).filter(|it| it.starts_with(' '));
    let text = players.iter().find_map(after_name).unwrap_or(text).to_lowercase();
    let words = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    format!(" {} ", words.collect::<Vec<_>>().join(" "))
}
