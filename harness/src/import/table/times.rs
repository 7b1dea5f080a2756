//! A time column: numbers in some unit, clock times or dates.

use jiff::civil::DateTime;
use jiff::{Timestamp, tz::Offset};

use super::number::DecimalMark;
use crate::import::{TapeSource, TimeUnit};
use crate::support::Error;
use crate::support::error::quoted;
use crate::tape::{Reading, Row, Rows};

const DAY: i64 = 86_400;
/// The years 2001 to 2099, in seconds since 1970 and in a spreadsheet's days.
const RECENT_SECONDS: std::ops::Range<f64> = 978e6..4.1e9;
const RECENT_DAYS: std::ops::Range<f64> = 36_892.0..73_050.0;

/// A cell's time, as a whole part and the rest, since one `f64` cannot hold nanoseconds since 1970.
#[derive(Clone, Copy)]
pub(super) struct Stamp<'a> {
    whole: i64,
    rest: f64,
    /// For a clock time, any text of a date before it.
    date: Option<&'a str>,
    is_in_seconds: bool,
}

impl<'a> Stamp<'a> {
    pub(super) fn parse(text: &'a str, mark: DecimalMark) -> Option<Self> {
        if !text.contains(':') {
            let (whole, rest) = mark.parse_split(text)?;
            return Some(Self { whole, rest, date: None, is_in_seconds: false });
        }
        let in_utc = || Offset::UTC.to_timestamp(text.parse::<DateTime>().ok()?).ok();
        match text.parse::<Timestamp>().ok().or_else(in_utc) {
            Some(at) => {
                let rest = f64::from(at.subsec_nanosecond()) / 1e9;
                Some(Self { whole: at.as_second(), rest, date: None, is_in_seconds: true })
            }
            None => Self::on_a_clock(text),
        }
    }

    /// `[DATE] [H:]MM:SS[.F] [AM|PM]`.
    fn on_a_clock(text: &'a str) -> Option<Self> {
        let half_of_day = ["am", "pm"].iter().position(|half| text.to_ascii_lowercase().ends_with(half));
        let text = if half_of_day.is_some() {
            text[..text.len() - 2].trim_end()
        } else {
            text.trim_end_matches('Z')
        };
        let (date, clock) = text.rsplit_once([' ', 'T']).unwrap_or(("", text));
        let (clock, fraction) = clock.split_once(['.', ',']).unwrap_or((clock, "0"));
        let digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        let parts =
            clock.split(':').map(|part| part.parse::<u32>().ok().filter(|_| digits(part)).map(i64::from));
        let whole = match (&parts.collect::<Option<Vec<i64>>>()?[..], half_of_day) {
            (&[hours, minutes @ ..60, seconds @ ..=60], half) => {
                half.map_or(hours, |half| hours % 12 + 12 * half as i64) * 3600 + minutes * 60 + seconds
            }
            // After a date these would be hours and minutes, which no trail is logged in.
            (&[minutes, seconds @ ..=60], None) if date.is_empty() => minutes * 60 + seconds,
            _ => return None,
        };
        let is_date = date.is_empty() || date.bytes().filter(u8::is_ascii_digit).count() >= 3;
        let rest = format!("0.{fraction}").parse().ok().filter(|_| digits(fraction) && is_date)?;
        Some(Self { whole, rest, date: Some(date), is_in_seconds: true })
    }
}

/// Turns a column's cells into seconds since about its first.
pub(super) struct Times<'a> {
    options: &'a TapeSource,
    /// By the header, or a row below it.
    pub stated_unit: Option<String>,
    origin: Option<Origin>,
    /// The second date, where the order of day and month is not known.
    next_date: Option<String>,
    passes_midnight: bool,
}

struct Origin {
    whole: i64,
    date: Option<String>,
    is_in_seconds: bool,
    unit: String,
    per_second: f64,
    is_guess: bool,
}

impl<'a> Times<'a> {
    pub(super) fn new(options: &'a TapeSource, stated_unit: Option<&str>) -> Self {
        Self {
            options,
            stated_unit: stated_unit.map(str::to_owned),
            origin: None,
            next_date: None,
            passes_midnight: false,
        }
    }

    pub(super) fn of_row(&mut self, row_number: usize) -> Result<f64, Error> {
        self.seconds(Stamp { whole: 0, rest: row_number as f64, date: None, is_in_seconds: false })
    }

    pub(super) fn seconds(&mut self, stamp: Stamp) -> Result<f64, Error> {
        let origin = match self.origin.take() {
            Some(origin) => origin,
            None => self.origin_at(stamp)?,
        };
        let origin = self.origin.insert(origin);
        ensure!(
            (stamp.is_in_seconds, stamp.date.is_some()) == (origin.is_in_seconds, origin.date.is_some()),
            "the time is written in another way than in the rows before"
        );
        let mut whole = stamp.whole.saturating_sub(origin.whole);
        // A tape lasts a day at most, so a second date is the next one, in whichever order it is written.
        if let Some(date) = stamp
            .date
            .filter(|date| origin.date.as_deref() != Some(date) || (date.is_empty() && whole < -DAY / 2))
        {
            ensure!(
                self.next_date.get_or_insert_with(|| date.to_owned()) == date,
                "{} is a third date, but a tape lasts a day at most",
                quoted(date)
            );
            whole += DAY;
            self.passes_midnight = true;
        }
        Ok((whole as f64 + stamp.rest) / origin.per_second)
    }

    fn origin_at(&self, first: Stamp) -> Result<Origin, Error> {
        let origin = |(unit, per_second): (&str, f64), is_guess: bool| Origin {
            whole: first.whole,
            date: first.date.map(str::to_owned),
            is_in_seconds: first.is_in_seconds,
            unit: unit.to_owned(),
            per_second,
            is_guess,
        };
        let is_recent = |unit: &TimeUnit| {
            RECENT_SECONDS.contains(&((first.whole as f64 + first.rest) / unit.symbol_and_rate().1))
        };
        let since_1970 = [TimeUnit::Milliseconds, TimeUnit::Microseconds, TimeUnit::Nanoseconds]
            .into_iter()
            .find(is_recent);
        let unit = match (self.options.sample_rate, self.options.time_unit, &self.stated_unit) {
            _ if first.is_in_seconds => return Ok(origin(("clock", 1.0), false)),
            (Some(rate), ..) => return Ok(origin((&format!("frames at {rate} Hz"), rate), false)),
            (_, Some(unit), _) => unit,
            (.., Some(stated)) => stated
                .parse()
                .map_err(|_| error!("times are in {}; give --time-unit or --sample-rate", quoted(stated)))?,
            _ => since_1970.unwrap_or(TimeUnit::Seconds),
        };
        let is_stated = self.options.time_unit.is_some() || self.stated_unit.is_some();
        Ok(origin(unit.symbol_and_rate(), !is_stated && since_1970.is_some()))
    }

    /// Says how the times were read, and what about that is in doubt.
    pub(super) fn describe(self, rows: &mut Rows, reading: &mut Reading) -> Result<(), Error> {
        let (Some(mut origin), [first, .., last]) = (self.origin, rows.samples()) else { return Ok(()) };
        let step = (last.time - first.time) / (rows.len() - 1) as f64;
        let is_unstated =
            origin.unit == "s" && self.options.time_unit.is_none() && self.stated_unit.is_none();
        if origin.is_guess {
            let unit = &origin.unit;
            reading.warn(format!(
                "by their size, times are read as {unit} since 1970; if not, give --time-unit"
            ));
        } else if is_unstated && origin.whole == 0 && RECENT_DAYS.contains(&first.time) && step < 1e-4 {
            // A spreadsheet keeps times to the millisecond.
            let in_seconds = |row: Row| Row { time: (row.time * DAY as f64 * 1e3).round() / 1e3, ..row };
            let repeats = rows.repeats;
            *rows = rows.iter().map(in_seconds).collect();
            rows.repeats += repeats;
            origin.unit = "days".to_owned();
            reading.warn("by their size, times are read as a spreadsheet's dates; if not, give --time-unit");
        } else if is_unstated && step > 1.0 && rows.len() > 9 {
            let unit = ["ms", "us", "ns"][((step.log10() / 3.0) as usize).min(2)];
            return Err(error!(
                "samples would be {step:.1} s apart, so the times cannot be seconds; give --time-unit {unit}, or --time-unit s if they are"
            ));
        }
        if self.passes_midnight {
            reading.warn("the clock is taken to pass one midnight");
        }
        reading.epoch = origin.whole as f64 / origin.per_second;
        reading.choices.insert("time_unit", origin.unit);
        Ok(())
    }
}
