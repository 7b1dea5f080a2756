//! Builds the bindings that are named, or all of them, as packages in `target/bindings`.

mod shaders;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};

const BINDINGS: [&str; 3] = ["c", "csharp", "js"];
const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

fn main() -> Result<()> {
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(1).context("no folder")?;
    let checkout = sources.ancestors().nth(2).context("no folder")?;
    let target =
        env::var_os("CARGO_TARGET_DIR").map_or_else(|| Ok(checkout.join("target")), std::path::absolute)?;
    let cargo = |arguments: &str| {
        let mut command = Command::new("cargo");
        command.current_dir(checkout).env("CARGO_TARGET_DIR", &target).args(arguments.split(' '));
        command
    };
    let start = |name: &str| -> Result<PathBuf> {
        let folder = target.join("bindings").join(name);
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        copy(&checkout.join("LICENSE"), &folder.join("LICENSE"))?;
        Ok(folder)
    };
    let library = |folder: PathBuf, endings: &[&str]| -> Result<()> {
        run(&mut cargo("build --release --locked --package trailbench-c"))?;
        let names =
            endings.iter().flat_map(|ending| ["", "lib"].map(|lib| format!("{lib}trailbench.{ending}")));
        let mut built =
            names.map(|name| (target.join("release").join(&name), name)).filter(|(file, _)| file.exists());
        built.try_for_each(|(file, name)| copy(&file, &folder.join(name)))
    };

    let named: Vec<String> = env::args().skip(1).collect();
    for binding in if named.is_empty() { BINDINGS.map(String::from).into() } else { named } {
        match binding.as_str() {
            "c" => {
                let folder = start("libtrailbench")?;
                library(folder.join("lib"), &["a", "so", "dylib", "dll", "dll.lib", "lib"])?;
                copy(&sources.join("c/include"), &folder.join("include"))?;
                fs::create_dir(folder.join("shaders"))?;
                for (name, text) in shaders::all()? {
                    fs::write(folder.join("shaders").join(name), text)?;
                }
            }
            "csharp" => {
                let folder = start("Trailbench")?;
                library(folder.join("Plugins"), &["so", "dylib", "dll"])?;
                copy(&sources.join("csharp"), &folder)?;
            }
            "js" => {
                let folder = start("js")?;
                let mut build = cargo(
                    "build --profile wasm --target wasm32-unknown-unknown --locked --package trailbench-c --lib",
                );
                if let Some(rust) = env::var_os("WASM_RUST") {
                    let others = env::var_os("PATH").unwrap_or_default();
                    let folders = [Path::new(&rust).join("bin")].into_iter().chain(env::split_paths(&others));
                    build.env("PATH", env::join_paths(folders)?);
                }
                run(build.env("RUSTFLAGS", "-C target-feature=+simd128"))?;
                copy(
                    &target.join("wasm32-unknown-unknown/wasm/trailbench.wasm"),
                    &folder.join("trailbench.wasm"),
                )?;
                copy(&sources.join("js"), &folder)?;
                let glsl = shaders::all()?.into_iter().filter(|(name, _)| name.ends_with(".glsl"));
                let glsl: serde_json::Value = glsl.collect();
                fs::write(folder.join("glsl.js"), format!("export default {glsl};\n"))?;
                for step in [
                    "install --no-audit --no-fund --ignore-scripts",
                    "exec tsc",
                    "pack --silent --pack-destination ..",
                ] {
                    run(Command::new(NPM).current_dir(&folder).args(step.split(' ')))?;
                }
            }
            _ => bail!("there is no binding named {binding}; choose from {}", BINDINGS.join(", ")),
        }
    }
    println!("The packages are in {}.", target.join("bindings").display());
    Ok(())
}

fn run(command: &mut Command) -> Result<()> {
    ensure!(
        command.status().with_context(|| format!("cannot run {command:?}"))?.success(),
        "{command:?} failed"
    );
    Ok(())
}

/// Copies a file, or a folder with all that is in it.
fn copy(from: &Path, to: &Path) -> Result<()> {
    if from.is_dir() {
        return fs::read_dir(from)?.try_for_each(|entry| {
            let name = entry?.file_name();
            copy(&from.join(&name), &to.join(name))
        });
    }
    fs::create_dir_all(to.parent().context("no folder")?)?;
    fs::copy(from, to).with_context(|| format!("cannot copy {}", from.display()))?;
    Ok(())
}
