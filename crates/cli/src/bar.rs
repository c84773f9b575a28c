use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use marquetry_compiler::{Progress, Stage};

/// A progress bar on standard error. It shows only on a terminal, and vanishes when dropped.
pub(crate) struct Bar(ProgressBar);

impl Bar {
    pub(crate) fn new() -> Self {
        let style = ProgressStyle::with_template("{msg:>9.bold} {bar:40.cyan/dim} {pos}/{len} {elapsed:.dim}");
        let style = style.expect("the template is valid").progress_chars("━╸─");
        let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden() {
            // The time moves on during a stage of one long step.
            bar.enable_steady_tick(Duration::from_millis(500));
        }
        Self(bar)
    }
}

impl Progress for Bar {
    fn begin(&self, stage: Stage, steps: usize) {
        self.0.update(|state| {
            state.set_pos(0);
            state.set_len(steps as u64);
        });
        self.0.set_message(stage.to_string());
        self.0.force_draw();
    }

    fn step(&self) {
        self.0.inc(1);
    }
}
