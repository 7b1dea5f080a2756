//! The way into the `benches` crate for plain `cargo bench`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    trailbench_benches::run()
}
