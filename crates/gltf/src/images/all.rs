//! Decoding all of a model's images, on as many threads as pay.

use std::cmp::Reverse;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::limits::MAX_TOTAL_PIXELS;
use crate::{Error, Model, Pixels, Texels};

/// Work is counted in pixels. Decompressing a stored byte takes about as long as this many of them.
const WORK_PER_BYTE: u64 = 4;

/// Less work than this is done sooner than another thread wakes.
const WORTH_A_THREAD: u64 = 256 * 256;

struct Job {
    image: usize,
    work: u64,
}

impl Model<'_> {
    /// Decodes every image, in parallel, if they have no more than 2³⁰ pixels together.
    pub fn decode_images(&self) -> Result<Vec<Pixels>, Error> {
        run(&self.jobs()?, |image| self.decode_image(image))
    }

    /// Like [`decode_images`](Self::decode_images), with each image as [`decode_texels`](Self::decode_texels) gives it.
    pub fn decode_all_texels(&self) -> Result<Vec<Texels>, Error> {
        run(&self.jobs()?, |image| self.decode_texels(image))
    }

    /// Longest first, so that no core is left with a long one at the end.
    fn jobs(&self) -> Result<Vec<Job>, Error> {
        let mut jobs = Vec::with_capacity(self.image_count());
        let mut total = 0u64;
        for (image, stored) in self.images.iter().enumerate() {
            let [width, height] = self.image_size(image)?;
            let pixels = u64::from(width) * u64::from(height);
            total = total.saturating_add(pixels);
            if total > MAX_TOTAL_PIXELS {
                let cause = format!("the images up to here are beyond the limit of {MAX_TOTAL_PIXELS} pixels");
                return Err(Error::TooLarge { path: format!("images[{image}]"), cause });
            }
            jobs.push(Job { image, work: pixels + WORK_PER_BYTE * stored.length as u64 });
        }
        jobs.sort_by_key(|job| Reverse(job.work));
        Ok(jobs)
    }
}

/// Gives the images in the model's order, or the error of the first that fails, whichever thread met it.
fn run<T: Send + Sync>(jobs: &[Job], decode: impl Fn(usize) -> Result<T, Error> + Sync) -> Result<Vec<T>, Error> {
    // The calling thread starts on the longest at once, and others are woken only for what that leaves.
    let spare_work: u64 = jobs.iter().skip(1).map(|job| job.work).sum();
    if spare_work < WORTH_A_THREAD {
        return (0..jobs.len()).map(decode).collect();
    }
    let decoded: Vec<OnceLock<Result<T, Error>>> = jobs.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let work = || {
        while let Some(job) = jobs.get(next.fetch_add(1, Ordering::Relaxed)) {
            decoded[job.image].get_or_init(|| decode(job.image));
        }
    };
    rayon::in_place_scope(|scope| {
        for _ in 1..rayon::current_num_threads().min(jobs.len()) {
            scope.spawn(|_| work());
        }
        work();
    });
    decoded.into_iter().filter_map(OnceLock::into_inner).collect()
}
