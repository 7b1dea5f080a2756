//! The way into the `benches` crate for plain `cargo bench`.

fn main() -> Result<(), trailbench_harness::Error> {
    trailbench_benches::run()
}
