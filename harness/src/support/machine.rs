//! The machine that timings were taken on.

use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, RefreshKind, System};

/// What a reader needs to know to weigh a timing.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Machine {
    /// The CPU's name.
    pub cpu: String,
    /// How many threads it offers. Timings use one.
    pub threads: usize,
    /// Operating system and architecture.
    pub system: String,
    /// False in a debug build, whose timings mean little.
    pub optimised: bool,
}

impl Machine {
    /// The one that this runs on.
    pub fn this() -> Self {
        let system = System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        let cpu = system
            .iter()
            .flat_map(System::cpus)
            .next()
            .map(|cpu| cpu.brand().trim())
            .filter(|brand| !brand.is_empty());
        Self {
            cpu: cpu.unwrap_or("an unnamed CPU").to_owned(),
            threads: std::thread::available_parallelism().map_or(1, usize::from),
            system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
            optimised: !cfg!(debug_assertions),
        }
    }
}
