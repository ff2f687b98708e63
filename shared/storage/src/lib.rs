//! The storage ports and their embedded forms.
