//! The files that `SOURCE` and `COPY` name.
//!
//! A sheet names a file by its author's folders, so a path that leads nowhere stands for the file
//! of that name. The engine sees only the files that it was given, and a [`Disk`] if it has one.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Notice, Session};
use crate::Bytes;
use crate::error::{Error, Result};

/// What `COPY TO` may call a file. None of them is run by opening it.
const DATA_EXTENSIONS: [&str; 6] = ["csv", "tsv", "psv", "tab", "txt", "dat"];
const MOST_LISTED: usize = 8;

/// Files outside the playground. It decides what may be read and written, and gives the reason if not.
pub trait Disk {
    /// The path that it read, and the bytes. `None` if there is no such file.
    fn read(&self, path: &str) -> std::result::Result<Option<(String, Vec<u8>)>, String>;
    /// Gives the path that it wrote.
    fn write(&self, path: &str, bytes: &[u8]) -> std::result::Result<String, String>;
}

fn folders_and_name(path: &str) -> impl Iterator<Item = &str> {
    path.rsplit(['/', '\\'])
}

fn file_name(path: &str) -> &str {
    folders_and_name(path).next().unwrap_or_default()
}

/// The name under which `COPY TO` saves.
fn data_path(path: &str) -> String {
    let extension = file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_data = DATA_EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension));
    if is_data { path.to_owned() } else { format!("{path}.csv") }
}

/// The given file whose name, and then whose folders, agree best with `path`.
pub fn given(files: &BTreeMap<String, Bytes>, path: &str) -> Result<Option<(String, Bytes)>> {
    let likeness = |name: &str| {
        let pairs = folders_and_name(name).zip(folders_and_name(path));
        let shared = pairs.take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
        (name == path, shared, file_name(name) == file_name(path))
    };
    let best = files.keys().map(|name| likeness(name)).max().filter(|(_, shared, _)| *shared > 0);
    let mut found = files.iter().filter(|(name, _)| Some(likeness(name)) == best);
    match (found.next(), found.next()) {
        (Some((one, _)), Some((other, _))) => {
            Err(Error::shell(format!("'{path}' could be '{one}' or '{other}'")).hint("Name one exactly."))
        }
        (only, _) => Ok(only.map(|(name, bytes)| (name.clone(), bytes.clone()))),
    }
}

/// A file's text, without a byte order mark.
pub fn text<'a>(name: &str, bytes: &'a [u8]) -> Result<&'a str> {
    let text = str::from_utf8(bytes).map_err(|error| {
        let line = 1 + memchr::memchr_iter(b'\n', &bytes[..error.valid_up_to()]).count();
        Error::shell(format!("'{name}' is not UTF-8 text, from line {line} on"))
            .hint("Save it again as UTF-8. A spreadsheet calls that format \"CSV UTF-8\".")
    })?;
    Ok(text.trim_start_matches('\u{feff}'))
}

impl Session {
    pub fn connect_disk(&mut self, disk: Rc<dyn Disk>) {
        self.disk = Some(disk);
    }

    pub(super) fn read_file(&self, path: &str, notes: &mut Vec<String>) -> Result<Bytes> {
        let refusal = |why: &str| Error::shell(format!("Can't open '{path}' for reading: {why}"));
        let find = |path: &str| match (given(&self.files, path)?, &self.disk) {
            (None, Some(disk)) => {
                Ok(disk.read(path).map_err(|why| refusal(&why))?.map(|(name, bytes)| (name, bytes.into())))
            }
            (found, _) => Ok::<_, Error>(found),
        };
        let found = match find(path)? {
            None => find(&data_path(path))?,
            found => found,
        };
        let (name, bytes) = found.ok_or_else(|| refusal("no matching file found").hint(self.advice(path)))?;
        if name != path {
            notes.push(format!("Read {name} in place of {path}."));
        }
        Ok(bytes)
    }

    fn advice(&self, path: &str) -> String {
        let names: Vec<&str> = self.files.keys().take(MOST_LISTED).map(String::as_str).collect();
        match () {
            () if path.contains(['*', ',']) => "Ringlab reads one file with each command.".to_owned(),
            () if self.disk.is_some() => "Paths start from the working directory.".to_owned(),
            () => format!(
                "Add {} first: on the page, drop it anywhere or press Add files. Its folder does not matter.{}",
                file_name(path),
                if names.is_empty() {
                    String::new()
                } else {
                    format!(" So far there is {}.", names.join(", "))
                }
            ),
        }
    }

    /// Writes to the disk if there is one, and otherwise keeps the file and offers it as a download.
    pub(super) fn write_file(&mut self, path: &str, text: String, notes: &mut Vec<String>) -> Result<()> {
        let name = match &self.disk {
            Some(disk) => disk
                .write(&data_path(path), text.as_bytes())
                .map_err(|why| Error::shell(format!("Can't open '{path}' for writing: {why}")))?,
            None => {
                let name = file_name(&data_path(path)).to_owned();
                self.files.insert(name.clone(), Bytes::new(text.as_bytes()));
                self.notices.push_back(Notice::Download(name.clone(), text.into_bytes()));
                name
            }
        };
        if self.disk.is_some() {
            self.files.remove(file_name(&name));
        }
        if name != path {
            notes.push(format!("Saved as {name}."));
        }
        Ok(())
    }
}
