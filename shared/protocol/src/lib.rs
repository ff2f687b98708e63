//! The words that every other crate shares: errors, trees, transcripts, events and the receipt.
