//! Runs the command in a process of its own, to learn its time and its peak memory.

use std::fmt::Write as _;
use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Instant;

use tempfile::TempDir;
use trailbench_algorithms::Registry;
use trailbench_harness::internal::figure;

use super::Outcome;
use super::blocks::table;

/// Set for a child, which is this program acting as `trailbench`.
const CHILD: &str = "DOC_TABLES_CHILD";
/// Linux gives a process's peak memory in kB under this name.
const PEAK: &str = "VmHWM:";
const RATE: u32 = 120;
const JOINTS: usize = 38;

pub fn run_if_child() -> Option<ExitCode> {
    std::env::var_os(CHILD)?;
    let status = trailbench::run(&Registry::builtin(), std::env::args_os());
    eprintln!("{}", fs::read_to_string("/proc/self/status").unwrap_or_default());
    Some(status)
}

pub struct Job {
    pub seconds: f64,
    pub megabytes: Option<f64>,
}

impl Job {
    /// Runs a command line in `folder`, and fails unless it ends with this `status`.
    pub fn run(folder: &Path, line: &str, status: i32) -> Outcome<Self> {
        let start = Instant::now();
        let output = Command::new(std::env::current_exe()?)
            .args(line.split(' '))
            .env(CHILD, "1")
            .current_dir(folder)
            .output()?;
        let seconds = start.elapsed().as_secs_f64();
        let log = String::from_utf8_lossy(&output.stderr);
        // A refusal counts only if it is for a limit.
        if output.status.code() != Some(status) || (status != 0 && !log.contains("limit")) {
            return Err(format!("`{line}` ended with {}: {log}", output.status).into());
        }
        let kilobytes =
            log.split_once(PEAK).and_then(|(_, rest)| rest.split_whitespace().next()?.parse::<f64>().ok());
        Ok(Self { seconds, megabytes: kilobytes.map(|kilobytes| kilobytes * 1.024e-3) })
    }
}

/// The table of long tapes and refusals.
pub fn long_tapes() -> Outcome<String> {
    let folder = TempDir::new()?;
    let write = |name: &str, text: String| fs::write(folder.path().join(name), text);
    let csv = |seconds: u32| {
        lines("time,x,y,z\n", seconds, |time, [x, y, z]| format!("{time:.6},{x:.6},{y:.6},{z:.6}"))
    };
    write("minutes.csv", csv(360))?;
    write("hour.csv", csv(3600))?;
    write(
        "hour.jsonl",
        lines("", 3600, |time, [x, y, z]| {
            format!(r#"{{"time":{time:.6},"position":[{x:.6},{y:.6},{z:.6}]}}"#)
        }),
    )?;
    write("hour.bvh", bvh(3600))?;
    write("no-sweeps.toml", "tapes = ['hour.csv']\n[sweeps]".to_owned())?;
    write("rows.csv", csv(70_000))?;
    write("nested.json", "[".repeat(300_000_000))?;
    write("large.csv", "time,x,y\n".to_owned() + &"0,0,0\n".repeat(100_000_000))?;
    let jobs = [
        (
            "`--algorithm ronimo --brief` with every sweep, on six minutes",
            "minutes.csv --algorithm ronimo --brief",
            0,
        ),
        ("The same on an hour", "hour.csv --algorithm ronimo --brief", 0),
        ("All contenders with pictures and no sweeps, on an hour", "--study no-sweeps.toml", 0),
        ("Reading an hour of CSV", "inspect hour.csv", 0),
        ("Reading an hour of JSON Lines", "inspect hour.jsonl", 0),
        ("Reading an hour of BVH with 38 joints", "inspect hour.bvh", 0),
        ("Refusing a table with too many rows", "inspect rows.csv", 2),
        ("Refusing 300 MB of JSON that is nested too deeply", "inspect nested.json", 2),
        ("Refusing a file of 600 MB", "inspect large.csv", 2),
    ];
    let row = |(name, line, status): (&str, &str, i32)| -> Outcome<Vec<String>> {
        let job = Job::run(folder.path(), line, status)?;
        Ok(vec![name.to_owned(), format!("{:.1}", job.seconds), figure(job.megabytes)])
    };
    Ok(table(&["Job", "Time, s", "Memory, MB"], 1, jobs.into_iter().map(row).collect::<Outcome<Vec<_>>>()?))
}

/// A line for each sample of a flight that weaves in 3D.
fn lines(header: &str, seconds: u32, line: impl Fn(f64, [f64; 3]) -> String) -> String {
    let mut text = header.to_owned();
    for sample in 0..=seconds * RATE {
        let time = f64::from(sample) / f64::from(RATE);
        let _ = writeln!(text, "{}", line(time, [0.9, 1.3, 0.7].map(|pace| 8.0 * (pace * time).sin())));
    }
    text
}

/// A chain of joints on that flight.
fn bvh(seconds: u32) -> String {
    let rotations = "Zrotation Yrotation Xrotation";
    let joints: String =
        (1..JOINTS).map(|joint| format!("JOINT j{joint} {{ OFFSET 0 1 0 CHANNELS 3 {rotations}\n")).collect();
    let header = format!(
        "HIERARCHY\nROOT j0 {{ OFFSET 0 0 0 CHANNELS 6 Xposition Yposition Zposition {rotations}\n{joints}\
         End Site {{ OFFSET 0 1 0 }}\n{}MOTION\nFrames: {}\nFrame Time: {}\n",
        "}\n".repeat(JOINTS),
        seconds * RATE + 1,
        f64::from(RATE).recip(),
    );
    lines(&header, seconds, |_, [x, y, z]| {
        format!("{x:.4} {y:.4} {z:.4}{}", format!(" {x:.3} {y:.3} {z:.3}").repeat(JOINTS))
    })
}
