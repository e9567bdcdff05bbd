//! Threads, and the way that work reports on itself.

use super::error::{Error, Result};
use std::{
    cell::RefCell,
    collections::VecDeque,
    sync::{Arc, Mutex, PoisonError, mpsc},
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

struct Deaf;

impl Observer for Deaf {
    fn warn(&self, _: &str) {}
}

impl Run<'_> {
    /// On one thread, and heard by nobody.
    pub const QUIET: Run<'static> = Run { jobs: 1, observer: &Deaf };

    /// The same threads, heard by nobody.
    pub fn quietly(self) -> Self {
        Self { observer: &Deaf, ..self }
    }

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
        let (work, slots) = (&work, RefCell::new(VecDeque::new()));
        let mut tasks = items.into_iter().map(|item| -> Result<Task> {
            let (item, slot) = (item?, Arc::new(Mutex::new(None)));
            slots.borrow_mut().push_back(slot.clone());
            Ok(Box::new(move || {
                let result = work(item);
                *slot.lock().unwrap_or_else(PoisonError::into_inner) = Some(result);
            }))
        });
        in_order(self.jobs, &mut tasks, &mut || {
            let result = slots.borrow_mut().pop_front().and_then(|slot| slot.lock().ok()?.take());
            sink(result.ok_or_else(lost_thread)??)
        })
    }
}

type Task<'a> = Box<dyn FnOnce() + Send + 'a>;

/// Calls `take` for each task in turn, once it has run. It is not generic, since channels take long to compile.
fn in_order(
    jobs: usize,
    tasks: &mut dyn Iterator<Item = Result<Task>>,
    take: &mut dyn FnMut() -> Result<()>,
) -> Result<()> {
    let (offer, queue) = mpsc::channel::<(Task, mpsc::Sender<()>)>();
    let queue = Mutex::new(queue);
    let worker = || {
        while let Some((task, done)) = queue.lock().ok().and_then(|queue| queue.recv().ok()) {
            task();
            // Nobody listens once an earlier task has failed.
            let _ = done.send(());
        }
    };
    thread::scope(|scope| {
        let (offer, mut waiting, mut unread) = (offer, VecDeque::new(), Ok(()));
        let mut finish = |done: mpsc::Receiver<()>| done.recv().map_err(|_| lost_thread()).and_then(|()| take());
        for (position, task) in tasks.enumerate() {
            let task = match task {
                Ok(task) => task,
                Err(error) => {
                    unread = Err(error);
                    break;
                }
            };
            if position < jobs {
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, worker)?;
            }
            let (done, awaited) = mpsc::channel();
            offer.send((task, done)).map_err(|_| lost_thread())?;
            waiting.push_back(awaited);
            if waiting.len() >= 3 * jobs {
                waiting.pop_front().map_or(Ok(()), &mut finish)?;
            }
        }
        waiting.into_iter().try_for_each(finish)?;
        unread
    })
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
