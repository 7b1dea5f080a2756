//! What `cargo bench` runs.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    trailbench_benches::run()
}
