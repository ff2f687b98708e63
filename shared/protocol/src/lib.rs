//! The words that every other crate shares: errors, trees, transcripts, events and the receipt.

mod card;
mod change;
mod check;
mod content;
mod error;
mod event;
pub mod host;
mod hosting;
mod mode;
mod money;
mod names;
pub mod path;
mod receipt;
mod resent;
pub mod text;
mod transcript;
mod tree;

pub use card::{Card, Question, RowsAtStake};
pub use change::{ChangeSet, FileChanges, Migration, StagedImage, StoreAction};
pub use check::{Check, CheckName, CheckStatus};
pub use content::Content;
pub use error::{Context, Error, ErrorKind, Result};
pub use event::{Continue, Event, Notice};
pub use hosting::{
    CustomDomain, DeployStatus, Deployment, DnsRecord, DomainStatus, Fault, FollowUp, Probe, ScanReport,
    Severity, SiteFinding,
};
pub use mode::{Mode, Tier};
pub use money::{Price, Rates, Usage, dollars};
pub use receipt::{ChangeKind, ChangedFile, Receipt, Status, Stop};
pub use resent::Resent;
pub use transcript::{Block, Finish, Image, Message, ModelFailure, Reply, ToolCall, ToolResult, ToolSpec};
pub use tree::{File, FileKind, Tree};
