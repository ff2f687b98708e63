//! When an automation is due: a cron pattern, read on the owner's wall clock.

use croner::{
    Cron,
    parser::{CronParser, FixedTimeRule, Seconds, Year},
};
use jiff::{SignedDuration, Timestamp, tz::TimeZone};
use shopwright_protocol::{Error, Result, text};

/// Each firing is a paid run.
const SHORTEST_GAP: SignedDuration = SignedDuration::from_mins(15);

#[derive(Clone, Debug)]
pub struct Schedule {
    cron: Cron,
    zone: TimeZone,
}

impl Schedule {
    pub fn parse(pattern: &str, time_zone: &str) -> Result<Self> {
        let refuse = |why: String| {
            Error::invalid("bad_schedule", format!("The schedule {:?} {why}.", text::head(pattern, 100))).hint(
                "Give five cron fields (minute, hour, day, month, weekday), such as `0 9 * * MON` for Mondays at 9.",
            )
        };
        let zone = TimeZone::get(time_zone.trim()).map_err(|_| {
            Error::invalid("bad_time_zone", format!("{:?} is not a time zone.", text::head(time_zone, 100)))
                .hint("Give an IANA name, such as Europe/Paris.")
        })?;
        // A time of day happens once a day: not twice when the clocks go back, and late when they skip it.
        let parser = CronParser::builder().fixed_time_rule(FixedTimeRule::NoWildcard);
        let parser = parser.seconds(Seconds::Disallowed).year(Year::Disallowed).build();
        let cron =
            parser.parse(pattern.trim()).map_err(|error| refuse(format!("cannot be read: {error}")))?;

        // In UTC, so that the verdict does not depend on the season. A hundred firings span a whole day.
        let steady = Self { cron, zone: TimeZone::UTC };
        let firings: Vec<_> = steady.firings_after(Timestamp::UNIX_EPOCH).take(100).collect();
        if firings.is_empty() {
            return Err(refuse("never comes due".to_owned()));
        }
        if firings.windows(2).any(|pair| pair[1].duration_since(pair[0]) < SHORTEST_GAP) {
            return Err(refuse(format!(
                "comes due more often than every {} minutes",
                SHORTEST_GAP.as_mins()
            )));
        }
        Ok(Self { zone, ..steady })
    }

    /// The first due time that is later than `moment`.
    pub fn next_after(&self, moment: Timestamp) -> Option<Timestamp> {
        let moment = Timestamp::from_second(moment.as_second()).ok()?.to_zoned_datetime(self.zone.clone());
        Some(self.cron.find_next_occurrence(&moment, false).ok()?.timestamp())
    }

    pub fn firings_after(&self, moment: Timestamp) -> impl Iterator<Item = Timestamp> {
        std::iter::successors(self.next_after(moment), |due| self.next_after(*due))
    }

    /// Such as "At 09:00, on Monday (Europe/Paris)".
    pub fn describe(&self) -> String {
        format!("{} ({})", self.cron.describe().trim_end_matches('.'), self.zone.iana_name().unwrap_or("UTC"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn firings(pattern: &str, zone: &str, after: &str, count: usize) -> Vec<String> {
        let schedule = Schedule::parse(pattern, zone).unwrap();
        let local = |due: Timestamp| due.in_tz(zone).unwrap().strftime("%d %H:%M%:z").to_string();
        schedule.firings_after(after.parse().unwrap()).take(count).map(local).collect()
    }

    #[test]
    fn a_time_that_the_clocks_skip_fires_as_soon_as_they_have() {
        let spring = firings("30 2 * * *", "Europe/Paris", "2027-03-27T00:00Z", 3);
        assert_eq!(spring, ["27 02:30+01:00", "28 03:00+02:00", "29 02:30+02:00"]);
    }

    #[test]
    fn a_time_that_the_clocks_repeat_fires_once() {
        let autumn = firings("30 2,14 * * *", "Europe/Paris", "2027-10-30T20:00Z", 3);
        assert_eq!(autumn, ["31 02:30+02:00", "31 14:30+01:00", "01 02:30+01:00"]);
    }

    #[test]
    fn a_daily_schedule_fires_once_on_each_day_of_the_year_at_any_hour() {
        for zone in ["America/New_York", "Australia/Lord_Howe", "Europe/London", "Asia/Kathmandu"] {
            let new_year = jiff::civil::date(2027, 1, 1).in_tz(zone).unwrap().timestamp();
            for hour in [0, 1, 2, 3, 23] {
                let schedule = Schedule::parse(&format!("15 {hour} * * *"), zone).unwrap();
                let days = schedule
                    .firings_after(new_year)
                    .take(365)
                    .map(|due| due.in_tz(zone).unwrap().day_of_year());
                assert!(days.eq(1..=365), "{zone} at {hour}");
            }
        }
    }

    #[test]
    fn schedules_that_cannot_work_say_why() {
        let why = |pattern| Schedule::parse(pattern, "UTC").unwrap_err().message;
        assert!(why("every Monday").contains("cannot be read"));
        assert!(why("0 0 9 * * *").contains("cannot be read"));
        assert!(why("0 9 30 2 *").contains("never"));
        assert!(why("0,50 0,23 * * *").contains("more often"));
        assert!(Schedule::parse("*/15 * * * *", "europe/paris").is_ok());
        assert_eq!(Schedule::parse("0 9 * * *", "Paris").unwrap_err().code, "bad_time_zone");
    }
}
