//! The ports on DynamoDB, S3, SQS, KMS and Lambda.
