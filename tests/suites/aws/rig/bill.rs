//! Calls as AWS would bill them.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::Call;

/// The functions' calls by operation, but DynamoDB's as its units. Sizes on the wire stand for those of items,
/// which they exceed.
pub fn billed(calls: &[Call]) -> BTreeMap<&str, usize> {
    let kilobytes = |write: &Value| write.to_string().len().div_ceil(1024);
    let mut bill = BTreeMap::new();
    for call in calls.iter().filter(|call| call.caller != "operator") {
        let (name, count) = match (call.operation.as_str(), call.body["TransactItems"].as_array()) {
            (_, Some(writes)) => ("DynamoDB write units", 2 * writes.iter().map(kilobytes).sum::<usize>()),
            ("PutItem" | "DeleteItem", _) => ("DynamoDB write units", kilobytes(&call.body)),
            ("GetItem" | "Query", _) => ("DynamoDB read units", call.response_bytes.div_ceil(4096)),
            (operation, _) => (operation, 1),
        };
        *bill.entry(name).or_default() += count;
    }
    bill
}
