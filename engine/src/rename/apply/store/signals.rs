//! Making Ctrl-C wait while git's locks are held. That is never for long, and never for the network.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock};

use anyhow::{Result, anyhow};
use signal_hook::consts::TERM_SIGNALS;
use signal_hook::{flag, low_level};

/// A handler cannot be removed, so these stay for the life of the process.
static HANDLERS: LazyLock<std::io::Result<SignalHandlers>> = LazyLock::new(SignalHandlers::install);

struct SignalHandlers {
    /// Whether a signal ends the process at once, as it would with no handler.
    acts_at_once: Arc<AtomicBool>,
    /// The number of the signal that came meanwhile, or 0.
    received: Arc<AtomicUsize>,
}

impl SignalHandlers {
    fn install() -> std::io::Result<Self> {
        let handlers = Self {
            acts_at_once: Arc::new(AtomicBool::new(true)),
            received: Arc::default(),
        };
        #[cfg(unix)]
        let hangup = [signal_hook::consts::SIGHUP];
        #[cfg(not(unix))]
        let hangup = [];
        for &signal in TERM_SIGNALS.iter().chain(&hangup) {
            flag::register_conditional_default(signal, Arc::clone(&handlers.acts_at_once))?;
            flag::register_usize(signal, Arc::clone(&handlers.received), signal as usize)?;
        }
        Ok(handlers)
    }
}

/// While this lives, a signal to end the process waits. It takes effect when this is dropped.
pub(super) struct DeferredSignals(&'static SignalHandlers);

impl DeferredSignals {
    pub(super) fn new() -> Result<Self> {
        let handlers = HANDLERS.as_ref();
        let handlers = handlers.map_err(|error| anyhow!("cannot handle signals: {error}"))?;
        handlers.acts_at_once.store(false, SeqCst);
        Ok(Self(handlers))
    }
}

impl Drop for DeferredSignals {
    fn drop(&mut self) {
        self.0.acts_at_once.store(true, SeqCst);
        let signal = self.0.received.load(SeqCst);
        if signal != 0 {
            // This fails only for a signal that the system does not know.
            _ = low_level::emulate_default_handler(signal as i32);
        }
    }
}
