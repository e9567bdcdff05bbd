//! Threads, and the way that work reports on itself.

use super::error::{Error, Result};
use std::{
    collections::VecDeque,
    sync::{Mutex, mpsc},
    thread,
};

/// Room for the deepest nesting that the limits allow.
const STACK_BYTES: usize = 128 << 20;

/// Hears of warnings and progress.
pub trait Observer: Sync {
    fn warn(&self, message: &str);

    /// `done` of `total` `unit`s are finished.
    fn progress(&self, _done: u64, _total: Option<u64>, _unit: &'static str) {}
}

/// Keeps warnings for later.
impl Observer for Mutex<Vec<String>> {
    fn warn(&self, message: &str) {
        if let Ok(mut warnings) = self.lock() {
            warnings.push(message.to_owned());
        }
    }
}

/// What a stage may use besides its input. None of it changes the output.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub jobs: usize,
    pub observer: &'a dyn Observer,
}

impl Run<'_> {
    pub fn warn(&self, message: impl AsRef<str>) {
        self.observer.warn(message.as_ref());
    }

    /// Runs `work` on each item, on `jobs` threads, and gives the results to `sink` in the items' order.
    /// Only a few items are under way at a time, so memory does not grow with their number.
    pub fn ordered<I: Send, O: Send>(
        &self,
        items: impl IntoIterator<Item = Result<I>>,
        work: impl Fn(I) -> Result<O> + Sync,
        mut sink: impl FnMut(O) -> Result<()>,
    ) -> Result<()> {
        if self.jobs <= 1 {
            return items.into_iter().try_for_each(|item| sink(work(item?)?));
        }
        let (offer, queue) = mpsc::channel::<(I, mpsc::Sender<Result<O>>)>();
        let queue = Mutex::new(queue);
        let worker = || {
            while let Some((item, reply)) = queue.lock().ok().and_then(|queue| queue.recv().ok()) {
                // Nobody listens once an earlier item has failed.
                let _ = reply.send(work(item));
            }
        };
        thread::scope(|scope| {
            let offer = offer;
            let mut waiting = VecDeque::new();
            let mut take = |result: mpsc::Receiver<Result<O>>| sink(result.recv().map_err(|_| lost_thread())??);
            let mut unread = Ok(());
            for (position, item) in items.into_iter().enumerate() {
                let item = match item {
                    Ok(item) => item,
                    Err(error) => {
                        unread = Err(error);
                        break;
                    }
                };
                if position < self.jobs {
                    thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, worker)?;
                }
                let (reply, result) = mpsc::channel();
                offer.send((item, reply)).map_err(|_| lost_thread())?;
                waiting.push_back(result);
                if waiting.len() >= 3 * self.jobs {
                    waiting.pop_front().map_or(Ok(()), &mut take)?;
                }
            }
            waiting.into_iter().try_for_each(take)?;
            unread
        })
    }
}

fn lost_thread() -> Error {
    std::io::Error::other("a worker thread died").into()
}

/// Runs `work` with a stack as large as that of the workers.
pub fn on_deep_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

pub fn available_jobs() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}
