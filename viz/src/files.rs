//! Opening and saving a user's files.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use trailbench_harness::{Study, TapeSource};

use crate::failure::Failure;
use crate::model::{OpenTape, Setup, Texture};

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    extensions.iter().any(|wanted| path.extension().is_some_and(|given| given.eq_ignore_ascii_case(wanted)))
}

/// Opens a study, a texture or a tape, and returns any warnings. After an error nothing has changed.
pub(crate) fn open(path: &Path, setup: &mut Setup) -> Result<Vec<String>, Failure> {
    if has_extension(path, &["png"]) {
        setup.look.first = Texture::open(path)?;
        return Ok(Vec::new());
    }
    if has_extension(path, &["toml"]) {
        let study = Study::read(path, &setup.registry)?;
        setup.show_study(study).map_err(|cause| Failure::Input(format!("{}: {cause}", path.display())))?;
    } else {
        setup.show_tape(OpenTape::load(TapeSource::new(path.to_string_lossy()), setup.study.seed)?);
    }
    Ok(setup.tape.warnings.clone())
}

pub(crate) fn save_study(path: &Path, setup: &Setup) -> Result<(), Failure> {
    write_text(path, &setup.to_study()?.to_toml()?)
}

/// Saves the drawing. If it is playing, its file then plays, so that a study can name it.
pub(crate) fn save_drawing(path: &Path, setup: &mut Setup) -> Result<(), Failure> {
    let sketch = setup.sketch.as_ref().ok_or_else(|| Failure::Input("nothing has been drawn yet".into()))?;
    write_text(path, &sketch.to_csv())?;
    if setup.tape.source.is_none() {
        let whole_path = std::path::absolute(path).map_err(Failure::other)?;
        setup.show_tape(OpenTape::load(TapeSource::new(whole_path.to_string_lossy()), setup.study.seed)?);
    }
    Ok(())
}

fn write_text(path: &Path, text: &str) -> Result<(), Failure> {
    write(path, |out| out.write_all(text.as_bytes()).map_err(Failure::other))
}

/// Writes a file whole or not at all.
pub(crate) fn write<T>(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> Result<T, Failure>,
) -> Result<T, Failure> {
    let refuse = |cause: &str| Failure::Input(format!("cannot write {}: {cause}", path.display()));
    let failed = |error: std::io::Error| Failure::Other(format!("cannot write {}: {error}", path.display()));
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    if path.is_dir() || path.file_name().is_none() {
        return Err(refuse("that is a folder"));
    }
    if !folder.is_dir() {
        return Err(refuse("its folder does not exist"));
    }
    // Not made the usual way for temporary files, which only their owner may read.
    let staged = tempfile::Builder::new()
        .prefix(".trailbench-")
        .make_in(folder, |path| File::create_new(path))
        .map_err(failed)?;
    let mut out = BufWriter::new(staged.as_file());
    let filled = fill(&mut out)?;
    out.into_inner().map_err(|error| error.into_error()).and_then(File::sync_all).map_err(failed)?;
    staged.persist(path).map_err(|error| failed(error.error))?;
    Ok(filled)
}
