//! The ports on DynamoDB, S3, SQS, KMS and Lambda. No other crate sees an AWS SDK.

mod builder;
mod dynamo;
mod failure;
mod kms;
mod logs;
mod s3;
mod sqs;
mod stack;

pub use builder::{LambdaBuilder, wire};
pub use dynamo::DynamoStore;
pub use kms::KmsVault;
pub use logs::init_logs;
pub use s3::S3Blobs;
pub use sqs::SqsQueue;
pub use stack::{Stack, with_retries};
