//! The docs against the product.

use std::fs;
use std::path::Path;

/// All of a module's source, whether it is a file or a folder.
fn source(path: &Path) -> String {
    let Ok(entries) = fs::read_dir(path) else { return fs::read_to_string(path).unwrap() };
    entries.map(|entry| source(&entry.unwrap().path())).collect()
}

#[test]
fn each_module_uses_only_those_that_the_architecture_lists_before_it() {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let page = fs::read_to_string(checkout.join("docs/architecture.md")).unwrap();
    for name in ["algorithms", "harness", "reports", "viz"] {
        let root = checkout.join(name).join("src");
        let row = page.lines().find(|line| line.starts_with(&format!("| `{name}` |"))).unwrap();
        let listed: Vec<&str> = row.split('`').skip(3).step_by(2).collect();

        let found =
            fs::read_dir(&root).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let mut found: Vec<String> =
            found.filter(|entry| !["lib.rs", "main.rs", "tests", "testing"].contains(&&**entry)).collect();
        found.sort_by_key(|entry| listed.iter().position(|own| *own == entry.trim_end_matches(".rs")));
        assert_eq!(found.iter().map(|entry| entry.trim_end_matches(".rs")).collect::<Vec<_>>(), listed);
        assert!(
            found.iter().filter(|entry| entry.ends_with(".rs")).count() <= 5,
            "{name} has too many loose modules"
        );

        for (place, entry) in found.iter().enumerate() {
            let text = source(&root.join(entry));
            let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
            for used in code.flat_map(|line| line.split("crate::").skip(1)) {
                // A name that is taken from the crate's root would hide where it comes from.
                let module = used.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
                let is_allowed = module == "testing" || listed[..=place].contains(&module);
                assert!(is_allowed, "{name}/src/{entry} uses crate::{used}");
            }
        }
    }
}
