//! A vector whose changes can be taken back.

use std::ops::{Index, IndexMut};

#[derive(Clone, Debug)]
pub(super) struct Journaled<T> {
    values: Vec<T>,
    /// The length when recording began.
    recording: Option<usize>,
    overwritten: Vec<(u32, T)>,
}

impl<T: Copy> Journaled<T> {
    pub(super) fn new(values: Vec<T>) -> Self {
        Self { values, recording: None, overwritten: Vec::new() }
    }

    pub(super) fn len(&self) -> u32 {
        self.values.len() as u32
    }

    pub(super) fn push(&mut self, value: T) -> u32 {
        self.values.push(value);
        self.len() - 1
    }

    pub(super) fn apply(&mut self, step: Step) {
        if let (Step::Undo, Some(length)) = (step, self.recording) {
            for &(index, value) in self.overwritten.iter().rev() {
                self.values[index as usize] = value;
            }
            self.values.truncate(length);
        }
        self.overwritten.clear();
        self.recording = (step == Step::Begin).then_some(self.values.len());
    }
}

/// A step in the life of a trial.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Step {
    Begin,
    Keep,
    Undo,
}

impl<T> Index<u32> for Journaled<T> {
    type Output = T;

    fn index(&self, index: u32) -> &T {
        &self.values[index as usize]
    }
}

impl<T: Copy> IndexMut<u32> for Journaled<T> {
    fn index_mut(&mut self, index: u32) -> &mut T {
        let value = &mut self.values[index as usize];
        if self.recording.is_some() {
            self.overwritten.push((index, *value));
        }
        value
    }
}
