//! The async runtime, and the signals that ask a process to end.

use std::io;

/// The async threads only pass messages; games and training have threads of their own.
const ASYNC_THREADS: usize = 2;

/// Runs `work` to its end, without then waiting for the games or training that it abandons.
pub(crate) fn block_on<T>(work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    let mut builder = tokio::runtime::Builder::new_multi_thread();
    let runtime =
        builder.worker_threads(ASYNC_THREADS).max_blocking_threads(4096).enable_all().build()?;
    let outcome = runtime.block_on(work);
    runtime.shutdown_background();
    outcome
}

/// Waits for Ctrl-C or SIGTERM.
pub(crate) async fn interruption() -> io::Result<()> {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        let mut terminate = signal(SignalKind::terminate())?;
        tokio::select! {
            interrupted = tokio::signal::ctrl_c() => interrupted,
            _ = terminate.recv() => Ok(()),
        }
    }
    #[cfg(not(unix))]
    tokio::signal::ctrl_c().await
}

/// For a command without async: a flag that the first Ctrl-C raises. The second ends the process.
#[cfg(feature = "cluster")]
pub(crate) fn interruption_flag() -> &'static std::sync::atomic::AtomicBool {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
    static INTERRUPTED: AtomicBool = AtomicBool::new(false);
    static LISTENING: std::sync::Once = std::sync::Once::new();
    let listen = || {
        block_on::<()>(async {
            interruption().await?;
            INTERRUPTED.store(true, Relaxed);
            interruption().await?;
            std::process::exit(1)
        })
    };
    LISTENING.call_once(|| drop(std::thread::spawn(listen)));
    &INTERRUPTED
}
