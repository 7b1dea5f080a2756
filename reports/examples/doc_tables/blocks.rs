//! The generated parts of a page, which stand between `<!-- generated: NAME -->` and `<!-- end -->`.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use trailbench_harness::Machine;

use super::Outcome;

/// Text for one place in the docs.
pub struct Block {
    /// From the root of the checkout.
    pub file: &'static str,
    /// The name between the markers, or `None` for the whole file.
    pub name: Option<&'static str>,
    /// What should stand there.
    pub text: String,
}

impl Block {
    /// A named part of a page.
    pub fn new(file: &'static str, name: &'static str, text: String) -> Self {
        Self { file, name: Some(name), text }
    }
}

/// The root of the repository.
pub fn checkout() -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), ".."].iter().collect()
}

/// Each file that these blocks would change, with its new text.
pub fn stale_files(blocks: &[Block]) -> Outcome<BTreeMap<&'static str, String>> {
    // Git may check the pages out with Windows line endings.
    let read = |file: &str| fs::read_to_string(checkout().join(file)).map(|text| text.replace("\r\n", "\n"));
    let mut files = BTreeMap::new();
    for Block { file, name, text } in blocks {
        let page = files.remove(file).map_or_else(|| read(file), Ok)?;
        let missing = |name: &str| format!("{file} has no generated part `{name}`");
        let page =
            name.map_or(Ok(text.clone()), |name| replace(&page, name, text).ok_or_else(|| missing(name)))?;
        files.insert(*file, page);
    }
    files.retain(|file, text| read(file).is_ok_and(|old| old != *text));
    Ok(files)
}

/// The page with other text between the markers of this name.
fn replace(page: &str, name: &str, text: &str) -> Option<String> {
    let opening = format!("<!-- generated: {name} -->\n");
    let (before, rest) = page.split_once(&opening)?;
    let (old, after) = rest.split_once("<!-- end -->")?;
    // Without its own end marker, a block would swallow the text up to the next one's.
    (!old.contains("<!-- generated")).then(|| format!("{before}{opening}{text}\n\n<!-- end -->{after}"))
}

/// A Markdown table. The first `text_columns` are set to the left, and the figures to the right.
pub fn table(headings: &[&str], text_columns: usize, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let rule: Vec<&str> =
        (0..headings.len()).map(|column| if column < text_columns { "---" } else { "--:" }).collect();
    let rows = rows.into_iter().map(|row| format!("\n| {} |", row.join(" | ")));
    format!("| {} |\n|{}|{}", headings.join(" | "), rule.join("|"), rows.collect::<String>())
}

/// A table of times, with the machine that gave them.
pub fn on_this_machine(table: &str) -> String {
    let Machine { cpu, threads, system, .. } = Machine::this();
    format!("{table}\n\nThese are from {threads} threads of {cpu}, under {system}.")
}

#[test]
fn only_the_text_between_a_blocks_own_markers_is_replaced() {
    let page = |text: &str| {
        format!("a\n<!-- generated: x -->\n{text}\n\n<!-- end -->\nb\n<!-- generated: y -->\n<!-- end -->")
    };
    assert_eq!(replace(&page("old"), "x", "new"), Some(page("new")));
    assert_eq!(replace(&page("old"), "z", "new"), None);
    assert_eq!(replace(&page("old").replacen("<!-- end -->", "", 1), "x", "new"), None);
}
