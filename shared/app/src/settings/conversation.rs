//! The settings of admission and money. Where one is `None`, a hosted service and a local process differ.

use std::time::Duration;

use shopwright_protocol::Result;

use super::Variables;
use crate::{ledger::Terms, rate::Limit};

const MINUTE: Duration = Duration::from_secs(60);
const HOUR: Duration = Duration::from_secs(3600);
const HOSTED_MONTHLY_CAP_MICROS: u64 = 1_000_000_000;

#[derive(Clone, Debug)]
pub struct Conversation {
    /// Zero turns this limit off, and the next.
    pub messages_per_minute: Option<usize>,
    pub messages_per_hour: Option<usize>,
    pub monthly_cap_micros: Option<u64>,
    pub balances: Option<bool>,
    pub daily_allowance_micros: u64,
    /// After this long, keywords pick the mode and tier.
    pub classifier_patience: Duration,
    pub max_images: usize,
    pub max_image_bytes: u64,
    /// Past this many messages, a thread's streams suggest a new one.
    pub long_thread: u32,
    /// A thread's working context is forgotten after this long with no message.
    pub context_lapse: Duration,
}

impl Default for Conversation {
    fn default() -> Self {
        Self {
            messages_per_minute: None,
            messages_per_hour: None,
            monthly_cap_micros: None,
            balances: None,
            daily_allowance_micros: 10_000_000,
            classifier_patience: Duration::from_secs(3),
            max_images: 5,
            max_image_bytes: 10 << 20,
            long_thread: 120,
            context_lapse: 24 * HOUR,
        }
    }
}

impl Conversation {
    pub(super) fn read(env: &Variables<'_>) -> Result<Self> {
        let default = Self::default();
        Ok(Self {
            messages_per_minute: env.parsed("SHOPWRIGHT_MESSAGES_PER_MINUTE")?,
            messages_per_hour: env.parsed("SHOPWRIGHT_MESSAGES_PER_HOUR")?,
            monthly_cap_micros: env.micros("SHOPWRIGHT_MONTHLY_CAP_DOLLARS")?,
            balances: env.parsed("SHOPWRIGHT_BALANCES").map_err(|error| error.hint("Give true or false."))?,
            daily_allowance_micros: env
                .micros("SHOPWRIGHT_DAILY_ALLOWANCE_DOLLARS")?
                .unwrap_or(default.daily_allowance_micros),
            classifier_patience: env
                .duration("SHOPWRIGHT_CLASSIFIER_SECONDS")?
                .unwrap_or(default.classifier_patience),
            max_images: env.parsed("SHOPWRIGHT_IMAGES")?.unwrap_or(default.max_images),
            max_image_bytes: env
                .scaled("SHOPWRIGHT_IMAGE_MEGABYTES", f64::from(1 << 20))?
                .unwrap_or(default.max_image_bytes),
            long_thread: env.parsed("SHOPWRIGHT_LONG_THREAD_MESSAGES")?.unwrap_or(default.long_thread),
            context_lapse: env.duration("SHOPWRIGHT_CONTEXT_LAPSE_SECONDS")?.unwrap_or(default.context_lapse),
        })
    }

    pub(crate) fn message_limits(&self, hosted: bool) -> impl Iterator<Item = Limit> + use<> {
        let limits = [(self.messages_per_minute, 10, MINUTE), (self.messages_per_hour, 100, HOUR)];
        limits.into_iter().filter_map(move |(set, default, per)| {
            set.or(hosted.then_some(default)).filter(|count| *count > 0).map(|count| Limit { count, per })
        })
    }

    pub(crate) fn terms(&self, hosted: bool) -> Terms {
        Terms {
            balances: self.balances.unwrap_or(hosted),
            monthly_cap_micros: self.monthly_cap_micros.or(hosted.then_some(HOSTED_MONTHLY_CAP_MICROS)),
            daily_allowance_micros: self.daily_allowance_micros,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hosted_service_is_bounded_by_default_and_a_local_process_is_not() {
        let settings = Conversation::default();
        let hosted = [Limit { count: 10, per: MINUTE }, Limit { count: 100, per: HOUR }];
        assert!(settings.message_limits(true).eq(hosted) && settings.message_limits(false).count() == 0);
        let bounds = |terms: Terms| (terms.balances, terms.monthly_cap_micros.is_some());
        assert_eq!(
            [true, false].map(|hosted| bounds(settings.terms(hosted))),
            [(true, true), (false, false)]
        );
    }
}
