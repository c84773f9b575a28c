use std::time::Duration;

use super::events::Fired;
use super::{ClipId, Clips, Events, Pose};

/// Speeds are counted in thousandths.
const NORMAL_SPEED: u32 = 1000;
const TOP_SPEED: f32 = 1000.0;
/// The most that one step plays: 100 days, whose nanoseconds a port can still count in a double.
const LONGEST_STEP: u64 = 100 * 24 * 60 * 60 * 1_000_000_000;

/// When a change of clip takes effect.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Switch {
    /// When the current frame ends, so that no frame is cut short.
    #[default]
    NextFrame,
    /// At once.
    Now,
    /// When the current clip has played its last pass, or comes round if it loops.
    ClipEnd,
}

/// Where one character is in its animations. It is plain data, and never allocates.
///
/// Always pass it the [`Clips`] that its [`ClipId`]s came from. With others it plays the wrong clip or panics.
///
/// ```
/// use std::time::Duration;
/// use marquetry_atlas::{Animation, Atlas, Clips, Frame, Player, Sprite};
///
/// let mut atlas = Atlas::default();
/// atlas.sprites = vec![Sprite::new("open", [8, 8]), Sprite::new("shut", [8, 8])];
/// atlas.animations = vec![Animation::new("blink", vec![Frame::new("open", 900), Frame::new("shut", 100)])];
///
/// let clips = Clips::new(&atlas)?;
/// let mut player = Player::new(&clips, clips.id("blink").unwrap());
/// for event in player.advance(&clips, Duration::from_millis(950)) {
///     println!("{}", event.name);
/// }
/// assert_eq!(player.pose(&clips).unwrap().sprite_name(), "shut");
/// # Ok::<(), marquetry_atlas::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Player {
    /// Nanoseconds into the clip. It runs on past the end of one that has finished.
    time: u64,
    /// Until this time nothing happens, and a step need not look at the clip.
    quiet_until: u64,
    /// The number of the clip's next event.
    next_event: u64,
    clip: ClipId,
    /// Which showing of the clip's lap is on screen.
    slot: u32,
    speed: u32,
    /// The thousandths of a nanosecond that scaling by the speed left over.
    remainder: u16,
    paused: bool,
    request: Option<Request>,
}

/// A switch that was asked for.
#[derive(Clone, Copy, Debug)]
struct Request {
    clip: ClipId,
    when: Switch,
    in_phase: bool,
}

impl Player {
    /// A player at the start of a clip. Its first step fires the first frame's events.
    pub fn new(clips: &Clips, clip: ClipId) -> Self {
        let mut player = Self {
            time: 0,
            quiet_until: 0,
            next_event: 0,
            clip,
            slot: 0,
            speed: NORMAL_SPEED,
            remainder: 0,
            paused: false,
            request: None,
        };
        player.jump(clips, 0);
        player
    }

    /// Plays on by `elapsed` times the speed, and gives the events of every frame that began.
    #[inline]
    pub fn advance<'a>(&mut self, clips: &'a Clips, elapsed: Duration) -> Events<'a> {
        if self.paused {
            return Events::default();
        }
        let before = self.time;
        self.time += self.scale(elapsed);
        if self.time < self.quiet_until {
            return Events::default();
        }
        let outgoing = match self.request {
            Some(request) => self.switch_if_due(clips, request, before),
            None => Fired::default(),
        };
        Events { outgoing, current: self.catch_up(clips) }
    }

    /// Changes to the start of a clip, in place of any switch that is waiting.
    ///
    /// A looping clip that is already playing plays on, so a game may ask for it on every update.
    pub fn switch(&mut self, clips: &Clips, clip: ClipId, when: Switch) {
        self.ask(clips, Request { clip, when, in_phase: false });
    }

    /// Like [`switch`](Self::switch), but enters the new clip as far through as it leaves the old one, so that a
    /// walk becomes a run on the same foot. A switch that waits enters at the frame boundary nearest to that.
    pub fn switch_in_phase(&mut self, clips: &Clips, clip: ClipId, when: Switch) {
        self.ask(clips, Request { clip, when, in_phase: true });
    }

    /// Goes to a time in the clip, skipping the events between. A frame that begins just then fires in the next step.
    pub fn seek(&mut self, clips: &Clips, time: Duration) {
        self.jump(clips, time.as_nanos());
    }

    /// What to show, unless the clip has no frames.
    #[inline]
    pub fn pose<'a>(&self, clips: &'a Clips) -> Option<Pose<'a>> {
        let frame = clips.timeline(self.clip).frame_in(self.slot)?;
        Some(Pose::new(clips.still(self.clip, frame), frame))
    }

    /// The clip that is playing.
    pub fn clip(&self) -> ClipId {
        self.clip
    }

    /// The clip that a switch is waiting to play.
    pub fn next_clip(&self) -> Option<ClipId> {
        self.request.map(|request| request.clip)
    }

    /// How far into the clip it is, up to [`Clips::duration`].
    pub fn time(&self, clips: &Clips) -> Duration {
        Duration::from_nanos(self.time).min(clips.duration(self.clip))
    }

    /// Whether the clip has played its last pass. Its last frame goes on showing.
    pub fn is_finished(&self, clips: &Clips) -> bool {
        self.time >= clips.timeline(self.clip).length()
    }

    /// How fast it plays, 1 being as drawn.
    pub fn speed(&self) -> f32 {
        self.speed as f32 / NORMAL_SPEED as f32
    }

    /// Sets the speed, to the nearest thousandth from 0 to 1000. NaN counts as 0.
    pub fn set_speed(&mut self, speed: f32) {
        self.speed = (f64::from(speed.clamp(0.0, TOP_SPEED)) * f64::from(NORMAL_SPEED)).round() as u32;
    }

    /// Whether it is paused.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Pauses or resumes. While it is paused, [`advance`](Self::advance) does nothing.
    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
    }

    /// The nanoseconds to play in this much time.
    #[inline]
    fn scale(&mut self, elapsed: Duration) -> u64 {
        let unit = u64::from(NORMAL_SPEED);
        let nanoseconds = u64::try_from(elapsed.as_nanos()).unwrap_or(u64::MAX);
        let scaled = nanoseconds.saturating_mul(self.speed.into()).min(LONGEST_STEP * unit) + u64::from(self.remainder);
        self.remainder = (scaled % unit) as u16;
        scaled / unit
    }

    fn ask(&mut self, clips: &Clips, request: Request) {
        let timeline = clips.timeline(self.clip);
        self.time = self.time.min(timeline.length());
        if request.clip == self.clip && timeline.loops() {
            self.request = None;
        } else if request.when == Switch::Now {
            self.enter(clips, request, self.time);
        } else {
            self.request = Some(request);
            self.quiet_until = self.quiet_until.min(timeline.length());
        }
    }

    /// Switches if the step from `before` reached the moment for it, and gives the old clip's last events.
    #[cold]
    fn switch_if_due<'a>(&mut self, clips: &'a Clips, request: Request, before: u64) -> Fired<'a> {
        let timeline = clips.timeline(self.clip);
        let moment = match request.when {
            Switch::ClipEnd => timeline.length(),
            _ => timeline.at(before).ends.min(timeline.length()),
        };
        let Some(left_over) = self.time.checked_sub(moment) else {
            return Fired::default();
        };
        let events = if moment == timeline.length() { timeline.event_count() } else { timeline.events_before(moment) };
        let fired = Fired::new(timeline, self.next_event..events);
        self.enter(clips, request, moment);
        self.time += left_over;
        fired
    }

    /// Leaves the current clip at this moment of it, for the one asked for.
    fn enter(&mut self, clips: &Clips, request: Request, moment: u64) {
        let (old, new) = (clips.timeline(self.clip), clips.timeline(request.clip));
        let start = match (request.in_phase, request.when) {
            (false, _) => 0,
            (true, Switch::Now) => new.in_phase_with(old, moment),
            // Landing just inside a frame would cut it short and lose its events.
            (true, _) => new.nearest_boundary(new.in_phase_with(old, moment)),
        };
        (self.clip, self.request) = (request.clip, None);
        self.jump(clips, start.into());
    }

    fn jump(&mut self, clips: &Clips, time: u128) {
        let timeline = clips.timeline(self.clip);
        self.time = timeline.confine(time);
        self.slot = timeline.at(self.time).slot;
        self.next_event = timeline.events_before(self.time);
        self.quiet_until = 0;
    }

    /// Moves to the frame that shows at the current time, and gives the events on the way.
    #[inline]
    fn catch_up<'a>(&mut self, clips: &'a Clips) -> Fired<'a> {
        let timeline = clips.timeline(self.clip);
        let mut showing = timeline.successor_at(self.slot, self.time).unwrap_or_else(|| timeline.at(self.time));
        let fired = Fired::new(timeline, self.next_event..showing.events);
        if self.time >= timeline.length() {
            self.time = timeline.confine(self.time.into());
            showing = timeline.at(self.time);
        }
        (self.slot, self.quiet_until, self.next_event) = (showing.slot, showing.ends, showing.events);
        fired
    }
}
