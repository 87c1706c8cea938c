//! Timers and messages of a bake.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Display;
use core::time::Duration;

/// How much a message matters.
#[doc(alias = "rcLogCategory")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LogLevel {
    /// Progress.
    Debug,
    /// The result may not be what was meant.
    Warning,
    /// Part of the result is missing.
    Error,
}

macro_rules! categories {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        /// A stage that is timed. No stage's time includes another's.
        #[doc(alias = "rcTimerLabel")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum TimerCategory {
            $($(#[$doc])* $variant,)*
        }

        impl TimerCategory {
            /// Every category, in the order of a bake.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The stage's name in `snake_case`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

categories! {
    /// Triangles to spans.
    Rasterize = "rasterize",
    /// Finding closed solids, and filling them.
    Solids = "solids",
    /// The span filters; for an exact mesh, also the check of spans against the triangles.
    Filter = "filter",
    /// Spans to the compact heightfield.
    Compact = "compact",
    /// Erosion by the agent's radius.
    Erode = "erode",
    /// Area marking and the median filter.
    MarkAreas = "mark_areas",
    /// The distance field.
    DistanceField = "distance_field",
    /// Regions, by any partition; for an exact mesh, its sheets.
    Regions = "regions",
    /// Heightfield layers.
    Layers = "layers",
    /// Contours.
    Contours = "contours",
    /// Polygons.
    PolyMesh = "polygons",
    /// The detail mesh.
    DetailMesh = "detail",
    /// Merging meshes.
    Merge = "merge",
}

/// Messages beyond this many are counted, not kept.
const MAX_MESSAGES: usize = 1000;

#[derive(Debug, Default)]
struct Record {
    times: [Duration; TimerCategory::ALL.len()],
    messages: Vec<(LogLevel, String)>,
    dropped: usize,
}

/// Collects the time of each stage and the messages of a bake.
///
/// Clones share one record, so a clone can be read while another thread bakes. The times of tiles
/// or slabs of rows that bake at once add up. Without the `std` feature nothing is recorded.
#[doc(alias = "rcContext")]
#[derive(Clone, Debug, Default)]
pub struct RecastContext {
    #[cfg(feature = "std")]
    record: std::sync::Arc<std::sync::Mutex<Record>>,
    /// Set while tiles or slabs keep every core busy, so that stages do not split their own work.
    one_thread: bool,
}

impl RecastContext {
    /// A context with an empty record.
    pub fn new() -> Self {
        Self::default()
    }

    /// The time spent in a stage since the last [`reset`](Self::reset).
    pub fn elapsed(&self, category: TimerCategory) -> Duration {
        self.with_record(|record| record.times[category as usize])
    }

    /// The first 1,000 messages since the last [`reset`](Self::reset), then a count of the rest.
    pub fn messages(&self) -> Vec<(LogLevel, String)> {
        self.with_record(|Record { messages, dropped, .. }| {
            let rest = (*dropped > 0)
                .then(|| (LogLevel::Warning, alloc::format!("and {dropped} more messages")));
            messages.iter().cloned().chain(rest).collect()
        })
    }

    /// Records a message.
    pub fn log(&self, level: LogLevel, message: impl Display) {
        let message = alloc::format!("{message}");
        self.with_record(|record| match record.messages.len() {
            ..MAX_MESSAGES => record.messages.push((level, message)),
            _ => record.dropped += 1,
        });
    }

    /// Forgets all times and messages.
    pub fn reset(&self) {
        self.with_record(|record| *record = Record::default());
    }

    pub(crate) fn timed<T>(&self, category: TimerCategory, stage: impl FnOnce() -> T) -> T {
        let elapsed = stopwatch();
        let output = stage();
        self.with_record(|record| record.times[category as usize] += elapsed());
        output
    }

    /// The context for each of `workers` that take a tile or a slab apiece.
    pub(crate) fn shared_by(&self, workers: usize) -> Self {
        let every_core = workers > 1 && workers == crate::parallel::thread_count();
        if every_core { self.on_one_thread() } else { self.clone() }
    }

    pub(crate) fn on_one_thread(&self) -> Self {
        let mut context = self.clone();
        context.one_thread = true;
        context
    }

    /// How many threads can share `items` so that none has under `least`.
    pub(crate) fn threads(&self, items: usize, least: usize) -> usize {
        if self.one_thread || items < 2 * least {
            1
        } else {
            crate::parallel::thread_count().min(items / least)
        }
    }

    /// How many parts to make of `items`. More parts than threads even out the heavy ones.
    pub(crate) fn parts(&self, items: usize, least: usize) -> usize {
        match self.threads(items, least) {
            1 => 1,
            threads => (threads * 4).min(items / least),
        }
    }

    fn with_record<T>(&self, access: impl FnOnce(&mut Record) -> T) -> T {
        #[cfg(feature = "std")]
        return access(&mut self.record.lock().unwrap_or_else(std::sync::PoisonError::into_inner));
        #[cfg(not(feature = "std"))]
        return access(&mut Record::default());
    }
}

#[cfg(feature = "std")]
fn stopwatch() -> impl FnOnce() -> Duration {
    let start = web_time::Instant::now();
    move || start.elapsed()
}

#[cfg(not(feature = "std"))]
fn stopwatch() -> impl FnOnce() -> Duration {
    || Duration::ZERO
}
