//! The days that a question covers. Weeks start on Monday.

use jiff::{ToSpan, civil::Date};
use schemars::JsonSchema;
use serde::Deserialize;
use shopwright_protocol::{Error, Result};
use utoipa::ToSchema;

use super::{Grain, Question};

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Period {
    Today,
    Yesterday,
    #[serde(rename = "last_7_days")]
    Last7Days,
    #[serde(rename = "last_30_days")]
    Last30Days,
    #[serde(rename = "next_30_days")]
    Next30Days,
    ThisWeek,
    LastWeek,
    ThisMonth,
    LastMonth,
    ThisYear,
    LastYear,
    AllTime,
}

/// The first and the last day, both included.
pub(super) fn days(question: &Question, today: Date) -> Result<(Option<Date>, Date)> {
    let bad_period = |why: String| {
        Error::invalid("bad_period", why).hint("Give a `period`, or `from` and `to` like 2030-01-31.")
    };
    let date = |text: &String| {
        let date = text.parse::<Date>().ok().filter(|date| (2000..2100).contains(&date.year()));
        date.ok_or_else(|| bad_period(format!("{text:?} is not a date of this century")))
    };
    let from = question.from.as_ref().map(date).transpose()?;
    match (from, question.to.as_ref().map(date).transpose()?) {
        (None, None) => Ok(question.period.unwrap_or(Period::Last30Days).days(today)),
        (Some(from), to) if from > to.unwrap_or(today) => {
            Err(bad_period(format!("{from} is after the period's end")))
        }
        (from, to) => Ok((from, to.unwrap_or(today))),
    }
}

impl Period {
    fn days(self, today: Date) -> (Option<Date>, Date) {
        let monday = today - today.weekday().to_monday_zero_offset().days();
        let (month, year) = (today.first_of_month(), today.first_of_year());
        let (from, to) = match self {
            Self::Today => (today, today),
            Self::Yesterday => (today - 1.day(), today - 1.day()),
            Self::Last7Days => (today - 6.days(), today),
            Self::Last30Days => (today - 29.days(), today),
            Self::Next30Days => (today, today + 29.days()),
            Self::ThisWeek => (monday, monday + 6.days()),
            Self::LastWeek => (monday - 7.days(), monday - 1.day()),
            Self::ThisMonth => (month, month.last_of_month()),
            Self::LastMonth => (month - 1.month(), month - 1.day()),
            Self::ThisYear => (year, year.last_of_year()),
            Self::LastYear => (year - 1.year(), year - 1.day()),
            Self::AllTime => return (None, today),
        };
        (Some(from), to)
    }
}

/// The grain asked for, or a coarser one where that would make too many rows to read or chart.
pub(super) fn grain(asked: Option<Grain>, from: Option<Date>, to: Date) -> Grain {
    let days = from.map_or(i32::MAX, |from| (to - from).get_days() + 1);
    match (asked, days) {
        (Some(Grain::Day), ..=366) | (None, ..=31) => Grain::Day,
        (Some(Grain::Day | Grain::Week), ..=1100) => Grain::Week,
        (None, ..=120) => Grain::Week,
        (Some(Grain::Year), _) => Grain::Year,
        _ => Grain::Month,
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn periods_follow_the_calendar() {
        let sunday = date(2032, 3, 7);
        assert_eq!(Period::LastMonth.days(sunday), (Some(date(2032, 2, 1)), date(2032, 2, 29)));
        assert_eq!(Period::LastWeek.days(sunday), (Some(date(2032, 2, 23)), date(2032, 2, 29)));
        assert_eq!(Period::Last7Days.days(sunday), (Some(date(2032, 3, 1)), sunday));
    }

    #[test]
    fn a_period_that_is_not_one_is_refused() {
        for from in ["01/02/2032", "2032-02-30", "0001-01-01", "2032-03-08"] {
            let question = Question { from: Some(from.into()), ..Question::default() };
            assert_eq!(days(&question, date(2032, 3, 7)).unwrap_err().code, "bad_period");
        }
    }
}
