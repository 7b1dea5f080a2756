//! Keeps an output folder for one run at a time.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use trailbench_harness::internal::{Failure, StagedFile};

/// The system lifts it when the process ends, so a killed run blocks nobody.
pub(super) struct Lock {
    path: PathBuf,
    _file: File,
    /// The folders that were made for it, the innermost first.
    made: Vec<PathBuf>,
}

impl Lock {
    /// Makes `root` and the folder `inner` in it, proves that both can be written, and clears what a killed run left there.
    pub(super) fn take(root: &Path, inner: &Path) -> Result<Self, Failure> {
        let made = inner.ancestors().take_while(|folder| !folder.exists()).map(Path::to_owned).collect();
        fs::create_dir_all(inner).map_err(|error| Failure::cannot_write(root, error))?;
        let path = root.join(format!("{}lock", StagedFile::PREFIX));
        // Windows cannot lock a file that is open for appending only.
        let opened = File::options().create(true).truncate(false).write(true).open(&path);
        let file = opened.map_err(|error| Failure::cannot_write(root, error))?;
        // A run that has just ended has removed the file, and its lock would then hold nothing.
        if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) || !path.exists() {
            return Err(Failure::Input(format!(
                "another run is writing to {}; wait for it, or choose another folder with --out",
                root.display()
            )));
        }
        let lock = Self { path, _file: file, made };
        StagedFile::create(&inner.join("probe"))?;
        let here = root.join(".");
        let entries =
            [&here, inner].into_iter().filter_map(|folder| fs::read_dir(folder).ok()).flatten().flatten();
        for entry in entries.filter(|entry| Some(&*entry.file_name()) != lock.path.file_name()) {
            if entry.file_name().to_string_lossy().starts_with(StagedFile::PREFIX) && entry.path().is_file() {
                fs::remove_file(entry.path()).map_err(|error| Failure::cannot_write(&entry.path(), error))?;
            }
        }
        Ok(lock)
    }
}

/// A run that failed leaves no empty folder. Nothing is lost if either step fails.
impl Drop for Lock {
    fn drop(&mut self) {
        drop(fs::remove_file(&self.path));
        drop(self.made.iter().try_for_each(fs::remove_dir));
    }
}
