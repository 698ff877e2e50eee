//! The agents' events, answers and settings.

#[cfg(target_os = "linux")]
mod clients;
mod doctor;
mod entries;
mod guard;
mod input;
mod manual;
mod naming;
mod session;
mod settings;
mod support;
mod workspace;
