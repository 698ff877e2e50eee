//! The install that goes through `core.hooksPath`, and so leaves `.git/hooks` as it is.

pub(super) mod by_hand;
pub(super) mod cache;
pub(super) mod forwarders;
pub(super) mod include;
