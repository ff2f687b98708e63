//! The Lambdas and their ports, on stand-ins for AWS.
