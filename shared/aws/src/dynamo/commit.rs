use std::time::Duration;

use aws_sdk_dynamodb::{
    error::{BuildError, ProvideErrorMetadata},
    operation::{put_item::PutItemError, transact_write_items::TransactWriteItemsError},
    types::{ConditionCheck, Delete, Put, ReturnValuesOnConditionCheckFailure::AllOld, TransactWriteItem},
};
use backon::{ExponentialBuilder, Retryable};
use shopwright_protocol::{Context, Error, Result};
use shopwright_storage::{Action, Expect, Write, check_writes};

use super::{
    DynamoStore,
    record::{self, Record},
};
use crate::failure::failure;

/// The SDK retries throttling and lost connections, but not a clash with another transaction.
const CONTENDED: &str = "store_contended";
const BACKOFF: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(10))
    .with_max_delay(Duration::from_secs(1))
    .with_max_times(10)
    .with_jitter();

impl DynamoStore {
    pub(super) async fn commit_with_retries(&self, mut writes: Vec<Write>) -> Result<bool> {
        check_writes(&writes)?;
        writes.retain(|write| !matches!((&write.action, write.expected), (Action::Check, Expect::Anything)));
        let attempt = || async {
            match writes.as_slice() {
                [] => Ok(true),
                // Half the price of a transaction.
                [write @ Write { action: Action::Put(value), .. }] => self.put_alone(write, value).await,
                writes => self.transact(writes).await,
            }
        };
        attempt.retry(BACKOFF).when(|error| error.code == CONTENDED).await
    }

    async fn put_alone(&self, write: &Write, value: &[u8]) -> Result<bool> {
        let (condition, values) = record::condition(write.expected);
        let put = (self.client.put_item().table_name(&self.table))
            .set_item(Some(record::from_write(write, value)))
            .set_condition_expression(condition)
            .set_expression_attribute_values(values)
            .return_values_on_condition_check_failure(AllOld);
        let Err(error) = put.send().await else { return Ok(true) };
        match error.as_service_error() {
            Some(PutItemError::ConditionalCheckFailedException(failed)) => Ok(is_own(write, failed.item())),
            Some(PutItemError::TransactionConflictException(_)) => Err(contended()),
            _ => Err(failure("PutItem", &error)),
        }
    }

    async fn transact(&self, writes: &[Write]) -> Result<bool> {
        let items: Result<Vec<_>, _> = writes.iter().map(|write| self.transact_item(write)).collect();
        let items = items.context("describing a transaction")?;
        let transaction = self.client.transact_write_items().set_transact_items(Some(items));
        let Err(error) = transaction.send().await else { return Ok(true) };
        let reasons = match error.as_service_error() {
            Some(TransactWriteItemsError::TransactionCanceledException(cancelled)) => {
                cancelled.cancellation_reasons()
            }
            _ if error.code() == Some("TransactionInProgressException") => return Err(contended()),
            _ => &[],
        };
        let any =
            |codes: &[&str]| reasons.iter().filter_map(|it| it.code()).any(|code| codes.contains(&code));
        if writes.iter().zip(reasons).any(|(write, reason)| is_own(write, reason.item())) {
            Ok(true)
        } else if any(&["TransactionConflict", "ThrottlingError", "ProvisionedThroughputExceeded"]) {
            Err(contended())
        } else if any(&["ConditionalCheckFailed"]) {
            Ok(false)
        } else {
            Err(failure("TransactWriteItems", &error))
        }
    }

    fn transact_item(&self, write: &Write) -> Result<TransactWriteItem, BuildError> {
        let (condition, values) = record::condition(write.expected);
        // The three builders have these methods in common, but no trait.
        macro_rules! guarded {
            ($builder:expr) => {
                ($builder.table_name(&self.table))
                    .set_condition_expression(condition)
                    .set_expression_attribute_values(values)
                    .return_values_on_condition_check_failure(AllOld)
                    .build()?
            };
        }
        let (item, key) = (TransactWriteItem::builder(), Some(record::key(&write.key)));
        let item = match &write.action {
            Action::Put(value) => {
                item.put(guarded!(Put::builder().set_item(Some(record::from_write(write, value)))))
            }
            Action::Delete => item.delete(guarded!(Delete::builder().set_key(key))),
            Action::Check => item.condition_check(guarded!(ConditionCheck::builder().set_key(key))),
        };
        Ok(item.build())
    }
}

/// A write that is in its own way went through on an earlier try, whose reply was lost.
fn is_own(write: &Write, in_the_way: Option<&Record>) -> bool {
    in_the_way.and_then(record::version) == Some(write.version())
}

fn contended() -> Error {
    Error::unavailable(CONTENDED, "Too many writers want the same record.").hint("Try again in a moment.")
}
