//! Streaming clients for model providers, and their prices.
