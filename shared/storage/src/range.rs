use shopwright_protocol::Result;

use crate::item::check_key_part;

/// The items of one partition whose sort keys start with a prefix.
#[derive(Clone, Debug)]
pub struct Range {
    pub partition: String,
    pub prefix: String,
    pub after: Option<String>,
    pub reversed: bool,
    pub limit: usize,
}

impl Range {
    pub fn prefix(partition: impl Into<String>, prefix: impl Into<String>) -> Self {
        let (partition, prefix) = (partition.into(), prefix.into());
        Self { partition, prefix, after: None, reversed: false, limit: usize::MAX }
    }

    /// Starts past this whole sort key, in the direction of reading: below it when the range is reversed.
    pub fn after(self, sort: impl Into<String>) -> Self {
        Self { after: Some(sort.into()), ..self }
    }

    pub fn reversed(self) -> Self {
        Self { reversed: true, ..self }
    }

    pub fn limit(self, limit: usize) -> Self {
        Self { limit, ..self }
    }

    /// The lowest and highest sort keys to read. Both are inclusive, so a store still skips `after` itself.
    pub fn bounds(&self) -> Result<(String, String)> {
        check_key_part(&self.partition, 1)?;
        check_key_part(&self.prefix, 0)?;
        check_key_part(self.after.as_deref().unwrap_or_default(), 0)?;
        let (low, high) = (self.prefix.clone(), format!("{}{}", self.prefix, char::MAX));
        Ok(match self.after.clone() {
            None => (low, high),
            Some(after) if self.reversed => (low, high.min(after)),
            Some(after) => (low.max(after), high),
        })
    }
}
