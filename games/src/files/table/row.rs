//! One line, cut into its position and the cells or operations around that.

use super::operations;

const DELIMITERS: [char; 4] = ['|', ',', ';', '\t'];
const QUOTES: [char; 2] = ['"', '\''];
/// A text with fewer slashes is not a FEN, not even a mistyped one.
const MIN_SLASHES: usize = 6;

pub(super) struct Row<'l> {
    /// What separates its cells, if that is not white space.
    pub(super) delimiter: Option<char>,
    /// The cells before the position.
    pub(super) before: Vec<&'l str>,
    /// The position without its counters, unless `moves` follow them.
    pub(super) fen: &'l str,
    /// The cells after it.
    pub(super) cells: Vec<&'l str>,
    /// How many of those come before any delimiter, so that they may be the position's counters.
    pub(super) joined: usize,
    /// EPD's operations, which follow the cells.
    pub(super) operations: &'l str,
}

/// Rows of the same shape have the same columns.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    pub(super) delimiter: Option<char>,
    before: usize,
    joined: usize,
    cells: usize,
}

impl<'l> Row<'l> {
    /// There is none if the line has nothing like a position.
    pub(super) fn of(line: &'l str) -> Option<Self> {
        let line = without_comment(line);
        let start = line.split(ends_a_field).find(|word| starts_a_position(word))?;
        let (before, rest) = line.split_at(offset(start, line));
        // Some files have tabs between the fields of a FEN, and then a tab is no delimiter.
        let has_tabs_in_fen = rest[start.len()..].starts_with('\t') && start != "startpos";
        let is_delimiter = |c: char| DELIMITERS.contains(&c) && !(c == '\t' && has_tabs_in_fen);
        let (fen, rest) = rest.split_at(position_length(rest, is_delimiter));
        let (rest, operations) = operations::split_off(rest);
        let own_end = find_outside_brackets(rest, is_delimiter);
        let delimiter = match own_end {
            Some(end) => rest[end..].chars().next(),
            None => before.chars().rfind(|&c| is_delimiter(c)),
        };
        let (own, delimited) = rest.split_at(own_end.unwrap_or(rest.len()));
        let mut cells = words(own);
        let joined = cells.len();
        if let Some(delimiter) = delimiter.filter(|_| !delimited.is_empty()) {
            cells.extend(split(&delimited[1..], delimiter).into_iter().flat_map(numbers));
        }
        Some(Self {
            delimiter,
            before: cells_before(before, delimiter),
            fen,
            cells,
            joined,
            operations,
        })
    }

    pub(super) fn shape(&self) -> Shape {
        let Self { delimiter, joined, .. } = *self;
        Shape { delimiter, before: self.before.len(), joined, cells: self.cells.len() }
    }
}

/// The cells of a line that has no position, such as a header.
pub(super) fn cells_of(line: &str) -> Vec<&str> {
    match line.chars().find(|c| DELIMITERS.contains(c)) {
        Some(delimiter) => split(line, delimiter),
        None => words(line),
    }
}

pub(super) fn is_unsigned(cell: &str) -> bool {
    !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a cell is meant as a number or a result, well formed or not.
pub(super) fn is_numeric(cell: &str) -> bool {
    let unsigned = cell.trim_start_matches(['[', ' ', '#', '+', '-', '−', 'M', '.']);
    unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '½')
}

/// Where `part`, which is a slice of `whole`, starts.
pub(super) fn offset(part: &str, whole: &str) -> usize {
    part.as_ptr().addr() - whole.as_ptr().addr()
}

pub(super) fn trim(cell: &str) -> &str {
    cell.trim_matches(|c: char| c.is_whitespace() || QUOTES.contains(&c) || c == '\u{feff}')
}

fn ends_a_field(c: char) -> bool {
    c.is_whitespace() || DELIMITERS.contains(&c) || QUOTES.contains(&c) || c == '['
}

fn starts_a_position(word: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "/_-".contains(c);
    word == "startpos" || word.matches('/').count() >= MIN_SLASHES && word.chars().all(is_allowed)
}

fn without_comment(line: &str) -> &str {
    let starts = [" # ", "\t# ", " // "].into_iter().filter_map(|mark| line.find(mark));
    let is_outside_quotes = |&start: &usize| line[..start].matches('"').count().is_multiple_of(2);
    &line[..starts.filter(is_outside_quotes).min().unwrap_or(line.len())]
}

/// The length of a FEN's first four fields, or of all up to the end of the moves that follow it.
fn position_length(text: &str, is_delimiter: impl Fn(char) -> bool) -> usize {
    let cell = text.split(|c| is_delimiter(c) || c == '[' || c == '"').next().unwrap_or(text);
    let fields: Vec<_> = cell.split(ends_a_field).filter(|field| !field.is_empty()).collect();
    let mut count = 1;
    let mut take = |belongs: fn(&str) -> bool| {
        count +=
            usize::from(fields.get(count).is_some_and(|&field| field != "moves" && belongs(field)));
    };
    let has_no_digit = |field: &str| !field.contains(|c: char| c.is_ascii_digit());
    take(has_no_digit);
    take(has_no_digit);
    take(|field| match field.as_bytes() {
        [b'a'..=b'h' | b'A'..=b'H', b'3' | b'6'] => true,
        _ => field.chars().count() == 1 && !is_unsigned(field),
    });
    let counters = fields[count..].iter().take(2).take_while(|field| is_unsigned(field)).count();
    if fields.get(count + counters) == Some(&"moves") {
        let is_move = |word: &&&str| word.contains(char::is_alphabetic) || word.ends_with('.');
        count += counters + fields[count + counters..].iter().take_while(is_move).count();
    }
    offset(fields[count - 1], text) + fields[count - 1].len()
}

fn find_outside_brackets(text: &str, is_wanted: impl Fn(char) -> bool) -> Option<usize> {
    let mut is_inside = false;
    text.find(|c: char| {
        is_inside = c == '[' || is_inside && c != ']';
        !is_inside && is_wanted(c)
    })
}

/// The words of `text`. What is in brackets counts as one.
fn words(mut text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    loop {
        text = trim(text);
        let end = match text.chars().next() {
            None => return words,
            Some('[') => text.find(']').map(|end| end + 1),
            Some(_) => text.find(|c: char| c.is_whitespace() || c == '['),
        };
        let (word, rest) = text.split_at(end.unwrap_or(text.len()));
        words.push(trim(word));
        text = rest;
    }
}

/// The cells between delimiters. One that starts with a quote or a bracket may have delimiters in it.
fn split(mut text: &str, delimiter: char) -> Vec<&str> {
    let mut cells = Vec::new();
    loop {
        let mut is_quoted = false;
        let end = match text.trim_start_matches(' ').starts_with('"') {
            true => text.find(|c: char| {
                is_quoted ^= c == '"';
                !is_quoted && c == delimiter
            }),
            false => find_outside_brackets(text, |c| c == delimiter),
        };
        cells.push(trim(&text[..end.unwrap_or(text.len())]));
        match end {
            Some(end) => text = &text[end + 1..],
            None => return cells,
        }
    }
}

/// A cell of several numbers, as in `FEN; 35 [1.0]`, counts as that many cells.
fn numbers(cell: &str) -> Vec<&str> {
    let words = words(cell);
    let is_number = |word: &&str| word.starts_with('[') || word.parse::<f32>().is_ok();
    if words.len() > 1 && words.iter().all(is_number) { words } else { vec![cell] }
}

/// UCI's words before a position are no cells.
fn cells_before(text: &str, delimiter: Option<char>) -> Vec<&str> {
    match delimiter.and_then(|delimiter| Some((delimiter, text.rfind(delimiter)?))) {
        Some((delimiter, end)) => split(&text[..end], delimiter),
        None => {
            words(text).into_iter().filter(|word| !["position", "fen"].contains(word)).collect()
        }
    }
}
