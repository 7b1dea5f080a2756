//! A folder to run the command in.

use std::fs;
use std::path::PathBuf;

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

/// Three seconds on a circle of radius 3 at 10 units a second.
pub fn arc() -> String {
    let row = |sample: u32| {
        let time = f64::from(sample) / 200.0;
        let (sin, cos) = (time * 10.0 / 3.0).sin_cos();
        format!("{time},{},{}\n", 100.0 + 3.0 * cos, 3.0 * sin)
    };
    "time,x,y\n".to_owned() + &(0..=600).map(row).collect::<String>()
}

pub struct Desk(TempDir);

impl Desk {
    /// Holds `arc.csv`, and `quick.toml`: a study of it with no sweeps.
    pub fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        desk.write("arc.csv", &arc());
        desk.write("quick.toml", "tapes = ['arc.csv']\n[sweeps]");
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn runs(&self, folder: &str) -> Vec<Value> {
        let results: Value = serde_json::from_str(&self.read(&format!("{folder}/results.json"))).unwrap();
        results["runs"].as_array().unwrap().clone()
    }

    /// The exit status, stdout and stderr of a command line whose words are split at spaces.
    pub fn attempt(&self, line: &str) -> (i32, String, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_trailbench"));
        let output = command.current_dir(self.0.path()).args(line.split(' ')).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        (output.status.code().unwrap(), stdout, stderr)
    }

    #[track_caller]
    pub fn run(&self, line: &str) -> String {
        let (status, stdout, stderr) = self.attempt(line);
        assert_eq!(status, 0, "{line}: {stderr}");
        stdout
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(line)).unwrap()
    }

    #[track_caller]
    pub fn assert_refuses(&self, line: &str, message: &str) {
        let (status, stdout, stderr) = self.attempt(line);
        assert_eq!((status, stdout.as_str()), (2, ""), "{line}: {stderr}");
        assert!(stderr.contains(message), "{line}: `{stderr}` should say `{message}`");
    }
}
