//! The journal's entries. They are stored, so their JSON form is part of the storage format.

use serde::{Deserialize, Serialize};
use shopwright_protocol::{
    Card, ChangeSet, ChangedFile, Check, Error, FileChanges, Message, ModelFailure, Reply, Stop, ToolSpec,
};

use crate::{Admission, Ending, Followed, Intentions, Outcome, SeenFiles, Undoing};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    /// Always the first entry.
    Admitted(Box<Admission>),
    /// Another driver took over. Its place in the journal is what shuts the old one out.
    Resumed,
    /// A passing word for whoever is watching, such as that the run is waiting for another.
    Notice(String),
    Briefed(Box<Brief>),
    /// A model call is about to start.
    Asked {
        max_output: u32,
    },
    /// More of the text of the call in flight.
    Said(String),
    Replied(Reply),
    Broke(ModelFailure),
    /// The outcomes of the next calls of the current turn, in order.
    Worked(Vec<Outcome>),
    /// The model gets no further turn, unless a repair round opens.
    Stopped(Stop),
    /// The progress of one check.
    Checked(Check),
    Judged(Vec<Check>),
    RepairOpened,
    /// From here on, Stop waits.
    ShippingBegan,
    Shipped(Shipment),
    /// A step of what follows the commit.
    Followed(Followed),
    Cancelled,
    Failed(Error),
    /// Always the last entry.
    Finished(Box<Ending>),
}

/// The commit that a run builds on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Base {
    pub branch: String,
    /// `None` in an empty repository.
    pub commit: Option<String>,
}

/// Everything that the model starts from. It is frozen, so that the model's input only ever grows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Brief {
    pub base: Base,
    pub system: String,
    pub tools: Vec<ToolSpec>,
    pub history: Vec<Message>,
    /// What earlier runs of the thread read.
    pub seen: SeenFiles,
    /// What is staged from the start.
    pub draft: ChangeSet,
    /// What the run that staged it meant to do afterwards.
    pub intentions: Intentions,
    /// The commits that the draft takes back.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub undoing: Vec<Undoing>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shipment {
    Landed(Landing),
    /// The head had moved. These are the run's changes against the new one, still to be verified.
    Replayed {
        onto: Base,
        files: FileChanges,
    },
    /// The database refused the change set, and nothing was pushed.
    Refused(Vec<String>),
    /// More is at stake than the owner has approved. Nothing was applied or pushed.
    Held(Card),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Landing {
    /// `None` when the change set held no file.
    pub commit: Option<String>,
    pub branch: String,
    pub files: Vec<ChangedFile>,
    pub migrations: Vec<String>,
    pub actions: Vec<String>,
    /// What the owner must be told, such as why the commit is on a side branch.
    pub caveat: Option<String>,
}
