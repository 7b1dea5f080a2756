//! Works out a `--pattern` for a console log, to show in a refusal. Nothing is ever read by it unasked.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::pattern::{CLOCK, Pattern, SKIP, fixed, number, uncoloured};
use crate::import::TapeSource;
use crate::support::Error;

/// An engine prints thousands of lines before the game starts.
const SEARCHED_LINES: usize = 50_000;
const MAX_LINE_BYTES: usize = 500;
/// So many lines of one kind show which of their numbers change.
const SHOWN_LINES: usize = 200;
const OPENERS: [char; 4] = ['(', '[', '<', '{'];

pub(super) struct Suggestion {
    template: String,
    /// What else it takes.
    options: &'static str,
    line: usize,
    pub example: String,
}

/// Lines that differ only in their numbers.
struct Kind {
    line: usize,
    example: String,
    count: usize,
    /// The text before each number, and after the last.
    literals: Vec<String>,
    /// For each number, its values.
    numbers: Vec<Vec<String>>,
}

/// The numbers of a line, and the text round them. Digits in a name such as `Vec3` are text.
fn split(line: &str) -> (Vec<&str>, Vec<&str>) {
    static TOKENS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [false, true].map(|commas| fixed(&format!(r"[^\W\d]\w*|({CLOCK}|{})", number(commas))))
    });
    static DECIMAL_COMMAS: LazyLock<Regex> = LazyLock::new(|| fixed(r"\d,\d+[,;]? \D{0,3}\d+,\d"));
    let tokens = TOKENS[usize::from(DECIMAL_COMMAS.is_match(line))].captures_iter(line);
    let mut literals = Vec::new();
    let mut numbers = Vec::new();
    let mut end = 0;
    for number in tokens.filter_map(|token| token.get(1)) {
        literals.push(&line[end..number.start()]);
        numbers.push(number.as_str());
        end = number.end();
    }
    literals.push(&line[end..]);
    (literals, numbers)
}

fn last_word(literal: &str) -> String {
    literal
        .rsplit(|c: char| !c.is_alphabetic())
        .find(|word| !word.is_empty())
        .unwrap_or_default()
        .to_lowercase()
}

impl Kind {
    fn is_clock(&self, place: usize) -> bool {
        self.numbers[place][0].contains(':')
    }

    fn distinct(&self, place: usize) -> usize {
        self.numbers[place].iter().unique().count()
    }

    /// The two or three numbers that look most like a position.
    fn position(&self) -> Option<Range<usize>> {
        let is_filler = |c: char| c.is_whitespace() || ",;=:\"".contains(c);
        let goes_on = |place: usize| {
            let label = self.literals[place].trim_matches(is_filler).to_lowercase();
            !self.is_clock(place - 1) && !self.is_clock(place) && ["", "y", "z"].contains(&label.as_str())
        };
        let starts: Vec<usize> =
            (0..self.numbers.len()).filter(|place| *place == 0 || !goes_on(*place)).collect();
        let ends = starts.iter().skip(1).copied().chain([self.numbers.len()]);
        let rated = starts.iter().zip(ends).filter_map(|(&start, end)| {
            let before = self.literals[start].to_lowercase();
            let is_marked = before.trim_end().ends_with(OPENERS) || last_word(&before) == "x";
            // Unmarked numbers count only after a word, and the first of four is then the time.
            let is_spoken = before.trim_end().len() < before.len()
                && before.contains(|c: char| c.is_alphabetic() || c == ']');
            let run = match end - start {
                2 | 3 if is_marked || is_spoken => start..end,
                4 if is_spoken && !is_marked => start + 1..end,
                _ => return None,
            };
            let says = |words: &[&str]| words.iter().any(|word| before.contains(word));
            let moves = run.clone().any(|place| self.distinct(place) > 1);
            Some(((moves, says(&["pos", "loc"]), !says(&["vel", "rot", "scale", "dir"]), is_marked), run))
        });
        rated.collect::<Vec<_>>().into_iter().rev().max_by_key(|(rating, _)| *rating).map(|(_, run)| run)
    }

    fn suggestion(self) -> Option<Suggestion> {
        let position = self.position()?;
        let others = || (0..self.numbers.len()).filter(|place| !position.contains(place));
        let has_fraction =
            |place: usize| self.numbers[place].iter().any(|number| number.contains(['.', ',']));
        let label = |place: usize| last_word(&self.literals[place]);
        let is_called_time = |place: usize| label(place) == "t" || label(place).contains("time");
        let is_fine = |place: &usize| 2 * self.distinct(*place) > self.numbers[*place].len();
        let rating = |place: &usize| {
            (
                is_called_time(*place),
                is_fine(place),
                self.is_clock(*place),
                has_fraction(*place),
                !label(*place).contains("frame"),
            )
        };
        let time =
            others().filter(|place| self.count == 1 || self.distinct(*place) > 1).rev().max_by_key(rating);
        let id = others().find(|place| {
            Some(*place) != time
                && self.distinct(*place) > 1
                && !is_fine(place)
                && !has_fraction(*place)
                && !self.is_clock(*place)
        });

        let mut fields = vec![SKIP; self.numbers.len()];
        position.clone().zip(["x", "y", "z"]).for_each(|(place, axis)| fields[place] = axis);
        id.into_iter().for_each(|place| fields[place] = "id");
        let (name, options) = match time {
            None => (SKIP, " and --sample-rate"),
            Some(place) if label(place).contains("frame") => ("frame", " and --sample-rate"),
            Some(place) if has_fraction(place) || self.is_clock(place) => ("time", ""),
            Some(_) => ("time", ", and with --time-unit if its times are not in seconds"),
        };
        time.into_iter().for_each(|place| fields[place] = name);

        let first = fields.iter().position(|field| *field != SKIP)?;
        let last = fields.iter().rposition(|field| *field != SKIP)?;
        // A skip matches any text, so the first field could fall on an earlier number, unless those are skipped too.
        let first = if fields[first..last].contains(&SKIP) { 0 } else { first };
        let mut template = String::new();
        for (literal, field) in self.literals.iter().zip(&fields).take(last + 1).skip(first) {
            // The spaces that pad a number in brackets come and go.
            let is_padded = literal.trim_end().ends_with(OPENERS);
            template += &format!("{}{{{field}}}", if is_padded { literal.trim_end() } else { literal });
        }
        let after = &self.literals[last + 1];
        template += after.split(|c: char| c.is_whitespace() || c == ',').next().unwrap_or_default();
        let template =
            template.split_whitespace().join(" ").replace(|c: char| c == '\'' || c.is_control(), "{_}");

        let sample_rate = (name != "time").then_some(1.0);
        Pattern::new(&template, &TapeSource { sample_rate, ..TapeSource::default() })
            .ok()?
            .fields(&self.example)?;
        Some(Suggestion { template, options, line: self.line, example: self.example })
    }
}

impl Suggestion {
    /// For the most frequent kind of line that has a position.
    pub(super) fn find(text: &str) -> Option<Self> {
        let mut kinds: HashMap<String, Kind> = HashMap::new();
        let lines =
            (1..).zip(text.lines()).take(SEARCHED_LINES).filter(|(_, line)| line.len() <= MAX_LINE_BYTES);
        for (line, example) in lines.map(|(number, line)| (number, uncoloured(line))) {
            let (literals, numbers) = split(&example);
            if numbers.len() < 2 {
                continue;
            }
            let kind = kinds.entry(literals.join("\n").replace([' ', '\t'], "")).or_insert_with(|| Kind {
                line,
                example: example.to_string(),
                count: 0,
                literals: literals.iter().map(|literal| (*literal).to_owned()).collect(),
                numbers: vec![Vec::new(); numbers.len()],
            });
            kind.count += 1;
            if kind.count <= SHOWN_LINES {
                kind.numbers
                    .iter_mut()
                    .zip(numbers)
                    .for_each(|(values, number)| values.push(number.to_owned()));
            }
        }
        kinds
            .into_values()
            .sorted_by_key(|kind| (std::cmp::Reverse(kind.count), kind.line))
            .find_map(Kind::suggestion)
    }

    fn hint(&self) -> String {
        format!("can be read with --pattern '{}'{}", self.template, self.options)
    }

    pub(super) fn beside(&self, error: Error) -> Error {
        error.with_hint(&format!("; line {} {}", self.line, self.hint()))
    }

    /// For a table's refusal. That stands only if it is about the line above, which may well be a header.
    pub(super) fn in_place_of(&self, error: Error) -> Error {
        if error.line() == Some(self.line - 1) {
            return self.beside(error);
        }
        error!("this is no table, but a console log that {}", self.hint()).on_line(self.line)
    }
}
