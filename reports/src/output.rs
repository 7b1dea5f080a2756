//! Puts a report into a folder: each file whole or not at all, and never over a user's own.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::charts::{Chart, signature};
use crate::failure::{Failure, warn};
use crate::{page, spreadsheet};

const PAGE: &str = "index.html";
const JSON: &str = "results.json";
const CSV: &str = "results.csv";
const STUDY: &str = "study.toml";
const CHARTS: &str = "charts";

/// Each file, and the text near its start by which it is known as one of ours.
const SIGNED: [(&str, &str); 3] =
    [(JSON, r#"{"format":"trailbench-results""#), (CSV, spreadsheet::FIRST_COLUMNS), (PAGE, page::SIGNATURE)];

pub(crate) struct Report<'a> {
    pub page: String,
    pub json: String,
    pub csv: String,
    pub study: &'a str,
    pub charts: Vec<&'a Chart>,
}

pub(crate) struct Folder<'a>(&'a Path);

impl<'a> Folder<'a> {
    /// Refuses a folder that cannot take a report, before the time to make one is spent.
    pub(crate) fn claim(path: &'a Path) -> Result<Self, Failure> {
        if let Some(file) = path.join(CHARTS).ancestors().find(|place| place.exists() && !place.is_dir()) {
            return Err(Failure::Input(format!(
                "{} is not a folder; choose another with --out",
                file.display()
            )));
        }
        SIGNED.iter().try_for_each(|(name, signature)| refuse_if_foreign(&path.join(name), signature))?;
        Ok(Self(path))
    }

    /// Writes the report, and returns the path of its page.
    pub(crate) fn write(&self, report: &Report) -> Result<PathBuf, Failure> {
        let (root, charts) = (Self::claim(self.0)?.0, self.0.join(CHARTS));
        let mut files: Vec<(PathBuf, &str)> = Vec::new();
        for chart in &report.charts {
            refuse_if_foreign(&charts.join(&chart.file_name), &signature(&chart.file_name))?;
            files.push((charts.join(&chart.file_name), &chart.svg));
        }
        if self.study_is_untouched(report.study) {
            files.push((root.join(STUDY), report.study));
        } else {
            warn(&format!(
                "{} is your own, and is left as it is; the report holds this run's study",
                root.join(STUDY).display()
            ));
        }
        files.extend([
            (root.join(CSV), &*report.csv),
            (root.join(JSON), &report.json),
            (root.join(PAGE), &report.page),
        ]);

        let failed = |path: &Path, error: io::Error| {
            Failure::Other(format!("cannot write {}: {error}", path.display()))
        };
        fs::create_dir_all(&charts).map_err(|error| failed(&charts, error))?;
        // Nothing is replaced until everything is on the disk.
        let staged = files.iter().map(|(path, text)| stage(path, text).map_err(|error| failed(path, error)));
        for (temporary, (path, _)) in staged.collect::<Result<Vec<_>, _>>()?.into_iter().zip(&files) {
            temporary.persist(path).map_err(|error| failed(path, error.error))?;
        }
        // A chart of an earlier report would pass for one of this.
        for entry in fs::read_dir(&charts).map_err(|error| failed(&charts, error))?.flatten() {
            let (path, name) = (entry.path(), entry.file_name());
            if files.iter().all(|(written, _)| *written != path)
                && is_signed(&path, &signature(&name.to_string_lossy()))
            {
                fs::remove_file(&path).map_err(|error| failed(&path, error))?;
            }
        }
        Ok(root.join(PAGE))
    }

    /// People edit the study and run it again, so it is ours only while it is as it was written.
    fn study_is_untouched(&self, new_study: &str) -> bool {
        let as_written = || {
            let results: serde_json::Value =
                serde_json::from_slice(&fs::read(self.0.join(JSON)).ok()?).ok()?;
            results["study"].as_str().map(str::to_owned)
        };
        match fs::read_to_string(self.0.join(STUDY)) {
            Ok(text) => text == new_study || Some(text) == as_written(),
            Err(error) => error.kind() == io::ErrorKind::NotFound,
        }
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

/// The text in a temporary file beside `path`, from where a rename is atomic.
fn stage(path: &Path, text: &str) -> io::Result<NamedTempFile> {
    // Made like any other file, since a temporary one would be readable by its owner alone.
    let folder = path.parent().unwrap_or(Path::new("."));
    let mut file =
        tempfile::Builder::new().prefix(".trailbench-").make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    Ok(file)
}
