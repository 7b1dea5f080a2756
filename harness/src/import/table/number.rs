//! Numbers as spreadsheets and engines write them, in any locale.

use std::borrow::Cow;

use crate::support::text::narrow;

/// The character before a number's fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    /// The mark itself, and the one that then groups thousands.
    fn characters(self) -> (char, char) {
        match self {
            Self::Point => ('.', ','),
            Self::Comma => (',', '.'),
        }
    }

    /// The mark that `cell` needs, unless it reads both ways (`1,234`) or neither.
    pub(super) fn shown_by(cell: &str) -> Option<Self> {
        match (Self::Point.parse(cell), Self::Comma.parse(cell)) {
            (Some(_), None) => Some(Self::Point),
            (None, Some(_)) => Some(Self::Comma),
            _ => None,
        }
    }

    /// The mark of a number whose thousands are not grouped.
    pub(super) fn in_plain(number: &str) -> Self {
        if number.contains(',') { Self::Comma } else { Self::Point }
    }

    /// The cell as Rust would write it; `None` if its thousands are not grouped in threes.
    fn normalise(self, cell: &str) -> Option<Cow<'_, str>> {
        let (mark, other) = self.characters();
        let groups_digits =
            |c: char| c == other || matches!(c, ' ' | '\u{a0}' | '\u{202f}' | '\u{2009}' | '\'' | '’');
        let is_plain = cell.is_ascii() && !cell.ends_with(['-', ')']) && !cell.contains(groups_digits);
        if self == Self::Point && is_plain {
            return Some(cell.into());
        }
        let cell = cell.chars().map(narrow).collect::<String>().replace('−', "-");
        // Ledgers put a negative number in brackets, or its sign last. `(1,2)` is a vector, though.
        let bracketed = cell
            .strip_prefix('(')
            .and_then(|rest| rest.strip_suffix(')'))
            .filter(|inner| !inner.contains(other));
        let cell = bracketed.or(cell.strip_suffix('-')).map_or(cell.clone(), |size| format!("-{size}"));
        let (whole, fraction) = cell.split_once(mark).unwrap_or((&cell, ""));
        let mut groups = whole.trim_start_matches(['-', '+']).split(groups_digits);
        let first = groups.next()?;
        let leads = (1..=3).contains(&first.len()) && !first.starts_with('0');
        if !groups.all(|group| leads && group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit())) {
            return None;
        }
        let point = if cell.contains(mark) { "." } else { "" };
        Some(format!("{}{point}{fraction}", whole.replace(groups_digits, "")).into())
    }

    pub(super) fn parse(self, cell: &str) -> Option<f64> {
        self.normalise(cell)?.parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// The whole part and the rest, since one `f64` cannot hold nanoseconds since 1970.
    pub(super) fn parse_split(self, cell: &str) -> Option<(i64, f64)> {
        let number = self.parse(cell)?;
        let text = self.normalise(cell)?;
        let (whole, fraction) = text.split_at(text.find('.').unwrap_or(text.len()));
        match whole.parse::<i64>() {
            Ok(whole) if whole >= 1_000_000 && !fraction.contains(['e', 'E']) => {
                Some((whole, fraction.parse().unwrap_or(0.0)))
            }
            _ => Some((0, number)),
        }
    }
}

/// Whether the cell says that there is no value.
pub(super) fn is_missing(cell: &str) -> bool {
    ["", "nan", "-nan", "na", "n/a", "#n/a", "null", "none", "nil", "-"]
        .iter()
        .any(|word| word.eq_ignore_ascii_case(cell))
}
