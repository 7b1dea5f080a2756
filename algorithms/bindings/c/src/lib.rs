//! `libtrailbench`: a [`Pool`](trailbench_algorithms::Pool) behind a C interface, which C# and wasm use too.
//!
//! A pointer that may be null is an `Option` of a reference, so only text and arrays need `unsafe`.

mod emitter;
mod output;
mod pool;
mod status;
#[cfg(target_arch = "wasm32")]
mod wasm;

pub use emitter::*;
pub use output::*;
pub use pool::*;
pub use status::{TrailbenchStatus, trailbench_last_error};

#[test]
fn the_header_is_what_cbindgen_writes() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let header =
        cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs")).generate().unwrap();
    assert!(
        !header.write_to_file(folder.join("include/trailbench.h")),
        "it was stale, and has been written anew"
    );
}
