//! Writes a file whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::Failure;

/// A file that is written under a temporary name beside its own, from where a rename is atomic.
///
/// Dropping it removes what was written.
pub struct StagedFile {
    out: BufWriter<NamedTempFile>,
    path: PathBuf,
}

impl StagedFile {
    /// How a temporary name starts.
    pub const PREFIX: &str = ".trailbench-";

    /// Starts an empty file that will become `path`.
    pub fn create(path: &Path) -> Result<Self, Failure> {
        let refuse = |cause: &str| Err(Failure::Input(format!("cannot write {}: {cause}", path.display())));
        let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        if path.is_dir() || path.file_name().is_none() {
            return refuse("that is a folder");
        }
        if !folder.is_dir() {
            return refuse("its folder does not exist");
        }
        // It is made like any other file, since a temporary one would be readable by its owner alone.
        let file =
            tempfile::Builder::new().prefix(Self::PREFIX).make_in(folder, |path| File::create_new(path));
        let file = file.map_err(|error| Failure::cannot_write(path, error))?;
        Ok(Self { out: BufWriter::new(file), path: path.to_owned() })
    }

    /// A file with these bytes, which is already on the disk.
    pub fn with_bytes(path: &Path, bytes: &[u8]) -> Result<Self, Failure> {
        let mut file = Self::create(path)?;
        file.out
            .write_all(bytes)
            .and_then(|()| file.sync())
            .map_err(|error| Failure::cannot_write(path, error))?;
        Ok(file)
    }

    /// Where the contents go.
    pub fn writer(&mut self) -> &mut dyn Write {
        &mut self.out
    }

    fn sync(&mut self) -> io::Result<()> {
        self.out.flush()?;
        self.out.get_ref().as_file().sync_all()
    }

    /// Gives the file its own name, in place of any file that has it.
    pub fn commit(mut self) -> Result<(), Failure> {
        let renamed = self.sync().and_then(|()| Ok(self.out.into_inner()?.persist(&self.path)?));
        renamed.map(drop).map_err(|error| Failure::cannot_write(&self.path, error))
    }
}

/// Writes the text whole or not at all.
pub fn write_file(path: &Path, text: &str) -> Result<(), Failure> {
    StagedFile::with_bytes(path, text.as_bytes())?.commit()
}
