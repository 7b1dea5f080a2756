//! The state of the dialog that asks for a file's name.

use std::path::PathBuf;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FileJob {
    Open,
    SaveStudy,
    SaveDrawing,
    SavePicture,
    SaveAnimation,
}

impl FileJob {
    /// The dialog's title, the text of its button, and the name that it offers.
    pub(crate) fn words(self) -> [&'static str; 3] {
        match self {
            Self::Open => ["Open a tape, a study (.toml) or a texture (.png)", "Open", ""],
            Self::SaveStudy => ["Save a study, for trailbench --study", "Save", "study.toml"],
            Self::SaveDrawing => ["Save the drawing as a tape", "Save", "drawing.csv"],
            Self::SavePicture => ["Save a picture of the panels", "Save", "trails.png"],
            Self::SaveAnimation => ["Export an animation, as .png or .gif", "Export", "trails-moving.png"],
        }
    }
}

pub(crate) struct Dialog {
    pub job: FileJob,
    pub name: String,
    /// The seconds of an animation, and the most that they can be.
    pub span: [f64; 2],
    pub end: f64,
    /// The file that the user has been told would be replaced.
    pub to_replace: Option<PathBuf>,
    pub error: Option<String>,
    pub wants_focus: bool,
}

impl Dialog {
    pub(crate) fn new(job: FileJob, end: f64) -> Self {
        let name = job.words()[2].to_owned();
        Self { job, name, span: [0.0, end], end, to_replace: None, error: None, wants_focus: true }
    }

    /// The name as typed or pasted, less any quotes, and with `~` as the home folder.
    pub(crate) fn path(&self) -> PathBuf {
        let name = self.name.trim().trim_matches(['"', '\'']);
        let at_home = name.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        at_home.unwrap_or_else(|| name.into())
    }
}
