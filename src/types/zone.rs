//! Time zones by name. A zone database would be a large download, so these are only the most used
//! zones, each from the year in which its present rule began.

use super::calendar::{Day, MILLIS_PER_DAY};
use crate::error::{Error, Result};

#[derive(Clone, Copy)]
enum Summer {
    None,
    America,
    Europe,
    Australia,
}

/// Minutes ahead of UTC in winter, the rule, its first year, and the names. Java takes an abbreviation to
/// mean its region, so `PST` and `PDT` alike follow the date.
const ZONES: [(i16, Summer, i16, &str); 17] = [
    (0, Summer::None, 1, "Etc/UTC Etc/GMT"),
    (-600, Summer::None, 1948, "HST"),
    (-480, Summer::America, 1987, "PST PDT US/Pacific America/Los_Angeles"),
    (-420, Summer::America, 1987, "MST MDT US/Mountain America/Denver"),
    (-360, Summer::America, 1987, "CST CDT US/Central America/Chicago"),
    (-300, Summer::America, 1987, "EST EDT US/Eastern America/New_York America/Toronto"),
    (-180, Summer::None, 2020, "BRT America/Sao_Paulo"),
    (0, Summer::Europe, 1996, "WET WEST Europe/London Europe/Dublin"),
    (60, Summer::Europe, 1996, "CET CEST Europe/Paris Europe/Berlin Europe/Madrid Europe/Rome Europe/Warsaw"),
    (120, Summer::Europe, 1996, "EET EEST Europe/Athens"),
    (120, Summer::None, 1945, "SAST"),
    (180, Summer::None, 2015, "MSK Europe/Moscow"),
    (330, Summer::None, 1946, "Asia/Kolkata Asia/Calcutta"),
    (480, Summer::None, 1992, "HKT SGT Asia/Shanghai Asia/Singapore"),
    (540, Summer::None, 1952, "JST Asia/Tokyo"),
    (540, Summer::None, 1989, "KST Asia/Seoul"),
    (600, Summer::Australia, 2008, "AEST AEDT Australia/Sydney"),
];

/// How many minutes ahead of UTC the zone's clocks are when they show `local`. `None` if `name` could be
/// no zone's name.
pub fn minutes(name: &str, local: i64) -> Result<Option<i64>> {
    let year = Day::from_epoch_days(local.div_euclid(MILLIS_PER_DAY)).year;
    let region = name.strip_suffix(" Standard Time").or(name.strip_suffix(" Daylight Time"));
    let is_named =
        |known: &str| known == name || region.is_some_and(|own| known.strip_prefix("US/") == Some(own));
    match ZONES.iter().find(|(.., names)| names.split(' ').any(is_named)) {
        Some(&(winter, summer, since, _)) if year >= since.into() => {
            let winter = i64::from(winter);
            Ok(Some(winter + if summer.holds(local, year, winter) { 60 } else { 0 }))
        }
        None if !looks_like_zone(name) => Ok(None),
        _ => Err(Error::not_simulated(format!("Ringlab has no time zone database to look up '{name}'"))
            .hint("Give the offset instead, as in '2024-01-31 14:30:00+0100'.")),
    }
}

fn looks_like_zone(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_uppercase())
        && (name.contains('/') || name.ends_with(" Time") || name.len() <= 5 && name.ends_with('T'))
}

impl Summer {
    /// The hour that clocks skip counts as winter, and the hour that they repeat as summer.
    fn holds(self, local: i64, year: i64, winter_minutes: i64) -> bool {
        let sunday_from = |month, day, minutes: i64| {
            let days = Day { year, month, day }.epoch_days();
            (days + (3 - days).rem_euclid(7)).saturating_mul(MILLIS_PER_DAY).saturating_add(minutes * 60_000)
        };
        let european = 120 + winter_minutes;
        match self {
            Self::None => false,
            Self::America if year < 2007 => {
                (sunday_from(4, 1, 180)..sunday_from(10, 25, 120)).contains(&local)
            }
            Self::America => (sunday_from(3, 8, 180)..sunday_from(11, 1, 120)).contains(&local),
            Self::Europe => (sunday_from(3, 25, european)..sunday_from(10, 25, european)).contains(&local),
            Self::Australia => !(sunday_from(4, 1, 180)..sunday_from(10, 1, 180)).contains(&local),
        }
    }
}
