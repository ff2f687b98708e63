//! The numbers that an operator can change, and the variables that change them.

mod conversation;
mod hosting;

use std::{fmt::Display, str::FromStr, time::Duration};

use shopwright_engine::Limits;
use shopwright_protocol::{Error, Result};

use self::{conversation::Conversation, hosting::Hosting};
use crate::accounts::AccessSettings;

#[derive(Clone, Debug)]
pub struct Settings {
    pub limits: Limits,
    pub access: AccessSettings,
    pub conversation: Conversation,
    pub hosting: Hosting,
    /// How long a driver or a job may go unheard before it is presumed dead.
    pub lease: Duration,
    /// A driver starts no step after this long, and hands its run on.
    pub step_budget: Duration,
    /// No other process shares the store, so a lease that another holds was left by one that died.
    pub sole_process: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            limits: Limits::default(),
            access: AccessSettings::default(),
            conversation: Conversation::default(),
            hosting: Hosting::default(),
            lease: Duration::from_secs(15),
            step_budget: Duration::from_secs(300),
            sole_process: false,
        }
    }
}

impl Settings {
    pub fn from_env(variable: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let env = Variables(&variable);
        let Self { limits, lease, step_budget, .. } = Self::default();
        let limits = Limits {
            turns: env.parsed("SHOPWRIGHT_TURNS")?.unwrap_or(limits.turns),
            reading_turns: env.parsed("SHOPWRIGHT_READING_TURNS")?.unwrap_or(limits.reading_turns),
            tokens: env.parsed("SHOPWRIGHT_TOKENS")?.unwrap_or(limits.tokens),
            ceiling_micros: env.micros("SHOPWRIGHT_CEILING_DOLLARS")?.unwrap_or(limits.ceiling_micros),
            turns_end_after_ms: env.millis("SHOPWRIGHT_RUN_SECONDS")?.unwrap_or(limits.turns_end_after_ms),
            repair_rounds: env.parsed("SHOPWRIGHT_REPAIR_ROUNDS")?.unwrap_or(limits.repair_rounds),
            repair_turns: env.parsed("SHOPWRIGHT_REPAIR_TURNS")?.unwrap_or(limits.repair_turns),
            scan_iterations: env.parsed("SHOPWRIGHT_SCAN_ITERATIONS")?.unwrap_or(limits.scan_iterations),
            scan_turns: env.parsed("SHOPWRIGHT_SCAN_TURNS")?.unwrap_or(limits.scan_turns),
            replays: env.parsed("SHOPWRIGHT_REPLAYS")?.unwrap_or(limits.replays),
            attempts: env.parsed("SHOPWRIGHT_MODEL_ATTEMPTS")?.unwrap_or(limits.attempts),
            first_retry_ms: env.millis("SHOPWRIGHT_MODEL_RETRY_SECONDS")?.unwrap_or(limits.first_retry_ms),
        };
        Ok(Self {
            limits,
            access: AccessSettings::from_env(&variable)?,
            conversation: Conversation::read(&env)?,
            hosting: Hosting::read(&env)?,
            lease: env.duration("SHOPWRIGHT_LEASE_SECONDS")?.unwrap_or(lease),
            step_budget: env.duration("SHOPWRIGHT_STEP_BUDGET_SECONDS")?.unwrap_or(step_budget),
            ..Self::default()
        })
    }
}

struct Variables<'a>(&'a dyn Fn(&str) -> Option<String>);

impl Variables<'_> {
    fn parsed<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<T>> {
        let value = (self.0)(name).filter(|value| !value.trim().is_empty());
        value.map(|value| value.trim().parse().map_err(|fault| bad_setting(name, fault))).transpose()
    }

    /// A number that may have a fraction, as a whole number of smaller units.
    fn scaled(&self, name: &str, units: f64) -> Result<Option<u64>> {
        match self.parsed::<f64>(name)? {
            Some(number) if !(0.0..=1e9).contains(&number) => Err(bad_setting(name, "it is out of range")),
            number => Ok(number.map(|number| (number * units).round() as u64)),
        }
    }

    fn micros(&self, name: &str) -> Result<Option<u64>> {
        self.scaled(name, 1e6)
    }

    fn millis(&self, name: &str) -> Result<Option<u64>> {
        self.scaled(name, 1e3)
    }

    fn duration(&self, name: &str) -> Result<Option<Duration>> {
        Ok(self.millis(name)?.map(Duration::from_millis))
    }
}

fn bad_setting(name: &str, fault: impl Display) -> Error {
    Error::invalid("bad_setting", format_args!("{name} cannot be used: {fault}"))
        .hint("Give a plain number that is not negative, or unset it.")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_ceiling(value: &'static str) -> Result<Settings> {
        Settings::from_env(|name| (name == "SHOPWRIGHT_CEILING_DOLLARS").then(|| value.to_owned()))
    }

    #[test]
    fn dollars_become_micros_and_nonsense_is_named() {
        assert_eq!(with_ceiling(" 0.29 ").unwrap().limits.ceiling_micros, 290_000);
        for value in ["$3", "-1", "NaN"] {
            assert!(with_ceiling(value).unwrap_err().message.starts_with("SHOPWRIGHT_CEILING_DOLLARS"));
        }
    }
}
