//! `Store` on one DynamoDB table.

mod commit;
mod record;

use std::time::Duration;

use async_trait::async_trait;
use aws_config::SdkConfig;
use aws_sdk_dynamodb::{Client, types::AttributeValue};
use shopwright_protocol::Result;
use shopwright_storage::{Item, Key, Range, Store, Watch, Write};

use crate::failure::failure;

/// Short enough that Stop, which another process writes, closes the model's stream within a second.
const POLL_PERIOD: Duration = Duration::from_millis(200);

pub struct DynamoStore {
    client: Client,
    table: String,
}

impl DynamoStore {
    pub fn new(config: &SdkConfig, table: String) -> Self {
        Self { client: Client::new(config), table }
    }
}

#[async_trait]
impl Store for DynamoStore {
    async fn get(&self, key: &Key) -> Result<Option<Item>> {
        key.check()?;
        let get = self.client.get_item().table_name(&self.table).set_key(Some(record::key(key)));
        let found = get.consistent_read(true).send().await.map_err(|error| failure("GetItem", &error))?;
        found.item.filter(record::is_live).map(record::to_item).transpose()
    }

    async fn range(&self, range: Range) -> Result<Vec<Item>> {
        let (low, high) = range.bounds()?;
        if low > high || high.is_empty() {
            return Ok(Vec::new());
        }
        let query = (self.client.query().table_name(&self.table))
            .consistent_read(true)
            .scan_index_forward(!range.reversed)
            .expression_attribute_values(":pk", AttributeValue::S(range.partition))
            .expression_attribute_values(":high", AttributeValue::S(high));
        // A key condition cannot hold an empty string.
        let query = if low.is_empty() {
            query.key_condition_expression("pk = :pk AND sk <= :high")
        } else {
            (query.key_condition_expression("pk = :pk AND sk BETWEEN :low AND :high"))
                .expression_attribute_values(":low", AttributeValue::S(low))
        };

        let mut items = Vec::new();
        let mut start = None;
        let mut page_size = range.limit.saturating_add(usize::from(range.after.is_some()));
        while items.len() < range.limit {
            let page = query.clone().set_limit(page_size.try_into().ok()).set_exclusive_start_key(start);
            let page = page.send().await.map_err(|error| failure("Query", &error))?;
            for record in page.items.into_iter().flatten().filter(record::is_live) {
                let item = record::to_item(record)?;
                if range.after.as_ref() != Some(&item.key.sort) {
                    items.push(item);
                }
            }
            start = page.last_evaluated_key;
            if start.is_none() {
                break;
            }
            // Expired items stay for days and count towards a page, so each page reaches further.
            page_size = page_size.saturating_mul(4);
        }
        items.truncate(range.limit);
        Ok(items)
    }

    async fn commit(&self, writes: Vec<Write>) -> Result<bool> {
        self.commit_with_retries(writes).await
    }

    fn watch(&self, _partition: &str) -> Watch {
        Watch::polling(POLL_PERIOD)
    }
}
