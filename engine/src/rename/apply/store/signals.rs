//! Making Ctrl-C wait while git's locks are held. That is never for long, and never for the network.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock};

use anyhow::{Result, anyhow};
use signal_hook::{consts, flag, low_level};

/// Whether a signal ends the process at once, as it would with no handler.
static ACTS_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));

/// The number of the signal that came meanwhile, or 0.
static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// A handler cannot be removed, so these stay for the life of the process.
static HANDLERS: LazyLock<std::io::Result<()>> = LazyLock::new(|| {
    #[cfg(unix)]
    let hangup = [consts::SIGHUP];
    #[cfg(not(unix))]
    let hangup = [];
    for &signal in consts::TERM_SIGNALS.iter().chain(&hangup) {
        flag::register_conditional_default(signal, Arc::clone(&ACTS_AT_ONCE))?;
        flag::register_usize(signal, Arc::clone(&RECEIVED), signal as usize)?;
    }
    Ok(())
});

/// While this lives, a signal to end the process waits. It takes effect when this is dropped.
pub(super) struct DeferredSignals(());

impl DeferredSignals {
    pub(super) fn new() -> Result<Self> {
        let installed = HANDLERS.as_ref();
        installed.map_err(|error| anyhow!("cannot handle signals: {error}"))?;
        ACTS_AT_ONCE.store(false, SeqCst);
        Ok(Self(()))
    }
}

impl Drop for DeferredSignals {
    fn drop(&mut self) {
        ACTS_AT_ONCE.store(true, SeqCst);
        let signal = RECEIVED.load(SeqCst);
        if signal != 0 {
            // This fails only for a signal that the system does not know.
            _ = low_level::emulate_default_handler(signal as i32);
        }
    }
}
