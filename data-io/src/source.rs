//! One of the user's files as its games and positions, whether it is one file or an archive of many.

use std::path::Path;

use anyhow::{Context, anyhow};
use pawl_games::files::{ReadOptions, Reader, Skipped};
use pawl_games::{Entry, GameKind};

use crate::members::{Member, Members, members};
use crate::meter::Meter;
use crate::names::unread_format;
use crate::remarks::Remarks;

/// One open file.
pub(crate) struct Source {
    pub(crate) name: String,
    /// The game that it must be of, or that it has turned out to be of.
    pub(crate) game: Option<GameKind>,
    options: ReadOptions,
    members: Members,
    open: Option<OpenMember>,
    has_given: bool,
    /// Why the first member that gave nothing did so.
    failure: Option<anyhow::Error>,
}

struct OpenMember {
    name: String,
    reader: Reader<'static>,
    has_given: bool,
    first_skipped: Option<Skipped>,
}

impl Source {
    /// Opens a file, which must be of `game` if that is given.
    pub(crate) fn open(
        path: &Path,
        meter: &Meter,
        game: Option<GameKind>,
        options: &ReadOptions,
    ) -> anyhow::Result<Self> {
        let name = path.display().to_string();
        let members = members(path, meter).with_context(|| format!("cannot read {name}"))?;
        let options = options.clone();
        Ok(Self { name, game, options, members, open: None, has_given: false, failure: None })
    }

    /// The next game or position. It is an error for the file to end without one.
    pub(crate) fn next(&mut self, remarks: &mut Remarks) -> anyhow::Result<Option<Entry>> {
        loop {
            if let Some(open) = &mut self.open
                && let Some(entry) = open.next(remarks)
            {
                self.game = Some(open.reader.format().game());
                self.has_given = true;
                return Ok(Some(entry));
            }
            if let Some(ended) = self.open.take() {
                self.close(ended, remarks);
            }
            match self.members.next() {
                Some(Ok(member)) => self.begin(member, remarks),
                Some(Err(error)) => self.fail(self.name.clone(), error.into(), remarks),
                None if self.has_given => return Ok(None),
                None => {
                    let empty = || anyhow!("{} is an archive without files", self.name);
                    return Err(self.failure.take().unwrap_or_else(empty));
                }
            }
        }
    }

    fn begin(&mut self, Member { name, input }: Member, remarks: &mut Remarks) {
        let name = name.map_or(self.name.clone(), |member| format!("{}/{member}", self.name));
        match Reader::with_options(input, self.game, &self.options) {
            Ok(reader) => {
                self.open =
                    Some(OpenMember { name, reader, has_given: false, first_skipped: None });
            }
            Err(error) => self.fail(name, error.into(), remarks),
        }
    }

    fn close(&mut self, member: OpenMember, remarks: &mut Remarks) {
        let OpenMember { name, reader, has_given, first_skipped } = member;
        let format = reader.format();
        let failure = match (first_skipped, unread_format(Path::new(&name))) {
            _ if has_given => return remarks.note(&name, format, reader.notes()),
            (_, Some(why)) => anyhow!("cannot read {name}: {why}"),
            (Some(first), _) => anyhow!("nothing in {name} can be read as {format}; {first}"),
            (None, _) => {
                remarks.pass_over(&name);
                anyhow!("{name} holds no game or position in a format that Pawl reads")
            }
        };
        self.failure.get_or_insert(failure);
    }

    /// The other members of an archive are still read, so the failure of one counts as skipped.
    fn fail(&mut self, name: String, error: anyhow::Error, remarks: &mut Remarks) {
        let error = unread_format(Path::new(&name)).map_or(error, |why| anyhow!(why));
        if name != self.name || self.has_given {
            remarks.skip(&name, 1, &format!("the rest of the file is not read: {error}"));
        }
        self.failure.get_or_insert(error.context(format!("cannot read {name}")));
    }
}

impl OpenMember {
    fn next(&mut self, remarks: &mut Remarks) -> Option<Entry> {
        loop {
            match self.reader.next()? {
                Ok(entry) => {
                    self.has_given = true;
                    return Some(entry);
                }
                Err(skipped) => {
                    remarks.skip(&self.name, skipped.line, &skipped.reason);
                    self.first_skipped.get_or_insert(skipped);
                }
            }
        }
    }
}
