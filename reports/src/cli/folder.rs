//! Puts a report into a folder: each file whole or not at all, and never over a user's own.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::Value;
use trailbench_harness::internal::{Failure, StagedFile, warn};

use super::lock::Lock;
use crate::charts::{Chart, signature};

const CHARTS: &str = "charts";
pub(super) const RESULTS: File = File::Signed("results.json", r#""trailbench-results""#);
pub(super) const RECOMMENDATION: File = File::Signed("recommendation.json", r#""trailbench-recommendation""#);

/// A file of a report, by its name.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum File {
    /// It is known as ours by this text near its start.
    Signed(&'static str, &'static str),
    /// People edit it, so it is ours only while either JSON here has the same under this key, and does not list it as `kept`.
    Editable(&'static str, &'static str),
}

impl File {
    pub(crate) fn name(self) -> &'static str {
        let (Self::Signed(name, _) | Self::Editable(name, _)) = self;
        name
    }
}

pub(crate) struct Folder<'a> {
    root: &'a Path,
    /// Those that may be written.
    files: Vec<File>,
    _lock: Lock,
}

/// A report's JSON. A run with an edited file stores that file's very text, so the text alone cannot tell whose it is.
#[derive(Serialize)]
pub(crate) struct WithKept<T> {
    #[serde(flatten)]
    report: T,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    kept: Vec<&'static str>,
}

impl<'a> Folder<'a> {
    /// Refuses a folder that cannot take a report, before the time to make one is spent.
    pub(crate) fn claim(root: &'a Path, files: Vec<File>) -> Result<Self, Failure> {
        if let Some(file) = root.join(CHARTS).ancestors().find(|place| place.exists() && !place.is_dir()) {
            return Err(Failure::Input(format!(
                "{} is not a folder; choose another with --out",
                file.display()
            )));
        }
        let folder = Self { root, files, _lock: Lock::take(root, &root.join(CHARTS))? };
        folder.refuse_foreign_files()?;
        Ok(folder)
    }

    fn refuse_foreign_files(&self) -> Result<(), Failure> {
        self.files.iter().try_for_each(|file| match file {
            File::Signed(name, signature) => refuse_if_foreign(&self.root.join(name), signature),
            _ => Ok(()),
        })
    }

    /// The names of the files here that are the user's own.
    fn kept(&self) -> Vec<&'static str> {
        let read =
            |file: File| serde_json::from_slice::<Value>(&fs::read(self.root.join(file.name())).ok()?).ok();
        let reports: Vec<Value> = [RESULTS, RECOMMENDATION].into_iter().filter_map(read).collect();
        let kept = self.files.iter().filter_map(|file| {
            let File::Editable(name, key) = *file else { return None };
            let is_ours = match fs::read_to_string(self.root.join(name)) {
                Ok(text) => reports.iter().any(|last| {
                    last[key] == text
                        && last["kept"].as_array().is_none_or(|kept| kept.iter().all(|own| own != name))
                }),
                Err(error) => error.kind() == io::ErrorKind::NotFound,
            };
            (!is_ours).then_some(name)
        });
        kept.collect()
    }

    pub(crate) fn with_kept<T>(&self, report: T) -> WithKept<T> {
        WithKept { report, kept: self.kept() }
    }

    /// Writes the texts of the files that it claimed. One that has none is removed.
    pub(crate) fn write<'c>(
        &self,
        texts: &'c [(File, Option<Vec<u8>>)],
        drawn: impl Iterator<Item = &'c Chart>,
    ) -> Result<(), Failure> {
        let kept = self.kept();
        self.refuse_foreign_files()?;
        let root = self.root;
        let charts = self.root.join(CHARTS);
        let (mut files, mut stale): (Vec<(PathBuf, &[u8])>, Vec<PathBuf>) = Default::default();
        for chart in drawn {
            refuse_if_foreign(&charts.join(&chart.file_name), &signature(&chart.file_name))?;
            files.push((charts.join(&chart.file_name), chart.svg.as_bytes()));
        }
        for (file, text) in texts.iter().filter(|(file, _)| self.files.contains(file)) {
            let text = text.as_deref();
            let path = root.join(file.name());
            match (file, text) {
                (File::Editable(name, key), _) if kept.contains(name) => {
                    if fs::read(&path).ok().as_deref() != text {
                        let path = path.display();
                        warn(&format!(
                            "{path} is your own, and is left as it is; the report holds this run's {key}"
                        ));
                    }
                }
                (_, Some(text)) => files.push((path, text)),
                (_, None) => stale.extend(path.exists().then_some(path)),
            }
        }

        // Nothing is replaced until everything is on the disk.
        let staged = files.iter().map(|(path, text)| StagedFile::with_bytes(path, text));
        staged.collect::<Result<Vec<_>, _>>()?.into_iter().try_for_each(StagedFile::commit)?;
        // What an earlier report left would pass for part of this.
        for entry in fs::read_dir(&charts).map_err(|error| Failure::cannot_write(&charts, error))?.flatten() {
            let path = entry.path();
            let name = entry.file_name();
            if files.iter().all(|(written, _)| *written != path)
                && is_signed(&path, &signature(&name.to_string_lossy()))
            {
                stale.push(path);
            }
        }
        stale
            .iter()
            .try_for_each(|path| fs::remove_file(path).map_err(|error| Failure::cannot_write(path, error)))
    }
}

fn is_signed(path: &Path, signature: &str) -> bool {
    let mut start = Vec::new();
    let is_read = path.is_file()
        && fs::File::open(path).and_then(|file| file.take(1024).read_to_end(&mut start)).is_ok();
    is_read && String::from_utf8_lossy(&start).contains(signature)
}

fn refuse_if_foreign(path: &Path, signature: &str) -> Result<(), Failure> {
    if path.symlink_metadata().is_err() || is_signed(path, signature) {
        return Ok(());
    }
    let path = path.display();
    Err(Failure::Input(format!(
        "{path} was not made by Trailbench; move it, or choose another folder with --out"
    )))
}
