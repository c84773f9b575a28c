//! What changes as the cars drive, as the shaders know it.

use marquetry_gpu::wgsl_struct;

/// The metres of a lane that a standing car takes beyond its length: the gap that it keeps, and a little more.
pub(super) const SPACING: f32 = 2.3;
/// Further than anything on a map.
pub(super) const FAR: f32 = 1e6;

/// A car's `state`. From `Steered` on it is seen, and from `Driving` on it is in a lane's queue.
#[derive(Clone, Copy)]
pub(super) enum State {
    Absent,
    /// Gone, until the density calls for it.
    Resting,
    /// It waits for a gap in a lane.
    Entering,
    /// The game drives it.
    Steered,
    Driving,
    /// It is on the street of its destination, or admitted to it.
    Arriving,
}

wgsl_struct! {
    /// What each step needs of a car. It belongs to a lane from when its rear enters it until its rear leaves the
    /// junction at its end. A lane's queue is a list from its last car to its first.
    pub(super) struct Car {
        /// Its front's distance from the lane's start, which goes on along the link.
        pub(super) front: f32,
        pub(super) speed: f32,
        /// In the last step.
        pub(super) moved: f32,
        /// Where its front will be when it has changed lanes. While it turns round this is [`FAR`], and while it backs
        /// off, the negative of where its front will be.
        pub(super) changes_until: f32,

        pub(super) state: u32,
        pub(super) lane: u32,
        /// The car before it in that lane.
        pub(super) leader: u32,
        /// The path that it means to take at the lane's end, and the one that it came by.
        pub(super) link: u32,
        pub(super) last_link: u32,
        /// Whether it may take that path, or why not.
        pub(super) answer: u32,
        /// Once it is admitted it is in the next lane's queue too, which starts `exit` metres after its own lane does.
        pub(super) next_lane: u32,
        pub(super) next_leader: u32,
        pub(super) next_link: u32,
        pub(super) exit: f32,
        /// The steps since it last drove, and the most that there have been.
        pub(super) stood: u32,
        pub(super) longest_stand: u32,

        /// Its top speed while it changes lanes.
        pub(super) changing_speed: f32,
        pub(super) length: f32,
        pub(super) acceleration: f32,
        /// The speed that its driver likes, over the limit.
        pub(super) pace: f32,
    }
}

wgsl_struct! {
    /// The rest of a car, which most steps do not need.
    pub(super) struct Trip {
        /// How far beside its lane and how far turned it was when it began to change to that lane, where its front was
        /// then, and the step.
        pub(super) offset: vec2f,
        pub(super) swing: f32,
        pub(super) changes_from: f32,
        pub(super) began: u32,
        /// An edge.
        pub(super) destination: u32,
        /// For a destination that the game has given, the share of that edge's length and the [guide](super::closures)
        /// that leads there. The first is negative for any other.
        pub(super) goal: f32,
        pub(super) guide: u32,
        /// Which of its edge's hops it would like to take, in whichever lane, and which it may not.
        pub(super) wish: u32,
        pub(super) banned: u32,
        /// How often it has left the fastest route on this trip, and whether its link does.
        pub(super) detours: u32,
        pub(super) is_detour: u32,
        pub(super) random: u32,
        pub(super) arrivals: u32,
        /// Tells it from the cars that have had its place in the buffers.
        pub(super) generation: u32,
        /// Whether the game has a use for it, so that it stays whatever the density.
        pub(super) is_kept: u32,
        pub(super) width: f32,
        pub(super) height: f32,
        pub(super) level: f32,
        pub(super) kind: u32,
        /// Whether it is on the list of those that need a plan.
        pub(super) is_listed: u32,
        pub(super) unused: u32,
    }
}

wgsl_struct! {
    /// What the car behind sees.
    pub(super) struct Tail {
        pub(super) lane: u32,
        /// The lane that it has been admitted to, or else `CHANGING` or `NONE`.
        pub(super) next_lane: u32,
        pub(super) rear: f32,
        pub(super) speed: f32,
    }
}

wgsl_struct! {
    /// A lane. Each field has one writer a pass, and no other reader in that pass, so nothing depends on the order of
    /// invocations.
    pub(super) struct Queue {
        /// Its first [`Span`], if that span is of this lane. Every car reads these four in every step.
        pub(super) span: u32,
        /// By the street: the car that is changing out of it, and what takes that car's positions to this lane's.
        pub(super) leaver: u32,
        pub(super) shift: f32,
        /// Where its cars stop to let one in, or [`FAR`].
        pub(super) courtesy: f32,

        /// By the junction before: the last car, and the longest wait of those who have found no room since.
        pub(super) last: u32,
        pub(super) pressure: u32,
        /// Grows while its first car waits, and shrinks as each goes, so that slow lanes gain on fast ones.
        pub(super) debt: u32,
        /// By the junction after: the cars let through since one had to wait, the times in a row that one had to,
        /// and the cars let through since the street last looked.
        pub(super) run: u32,
        pub(super) refusals: u32,
        pub(super) departures: u32,
        /// By the street, in an edge's first lane: running means of the cars that are held up and of those that leave in
        /// a second.
        pub(super) held_up: f32,
        pub(super) flow: f32,

        /// The centimetres that the junction before has booked in all, and that the cars have given back.
        pub(super) booked: u32,
        pub(super) freed: u32,
        /// By the street: the most that may be booked, with obstacles as they stand, and in an edge's first lane the
        /// seconds that a car loses on the edge.
        pub(super) booking_limit: u32,
        pub(super) delay: f32,

        /// By the cars: who asks to go on, after what wait, and how urgently.
        pub(super) asker: u32,
        pub(super) wait: u32,
        pub(super) urgency: u32,
        /// By the street: a bit for each link with a parked obstacle.
        pub(super) obstructed_links: u32,
    }
}

/// The bits of a span's `flags`. It has stood for some seconds; it blocks every lane of its edge; the way round it is
/// towards the middle of the street, or towards the kerb.
pub(super) const PARKED: u32 = 1;
pub(super) const BLOCKS_EDGE: u32 = 2;
pub(super) const PASS_INSIDE: u32 = 4;
pub(super) const PASS_OUTSIDE: u32 = 8;

wgsl_struct! {
    /// The part of a lane, or of one of its links, that an obstacle takes or is about to. Spans are sorted by lane.
    pub(super) struct Span {
        pub(super) lane: u32,
        pub(super) link: u32,
        /// From the lane's start.
        pub(super) start: f32,
        pub(super) end: f32,
        /// Along the lane.
        pub(super) speed: f32,
        /// How many lanes a car has to cross to get round it. It stops further back for each.
        pub(super) crossings: f32,
        pub(super) flags: u32,
        pub(super) obstacle: u32,
    }
}

wgsl_struct! {
    /// An obstacle on the ground.
    pub(super) struct Footprint {
        pub(super) centre: vec2f,
        pub(super) ahead: vec2f,
        /// Half its length and half its width.
        pub(super) half: vec2f,
        /// The least and the greatest height of a road on which it counts.
        pub(super) heights: vec2f,
    }
}

wgsl_struct! {
    /// An edge, as routes know it.
    pub(super) struct Way {
        /// Its parts of the route entries and of the hops.
        pub(super) entries: vec2u,
        pub(super) hops: vec2u,
        pub(super) parent: u32,
        pub(super) first_lane: u32,
        /// Its strongly connected part of the open roads, and the part in which a car on it seeks destinations.
        pub(super) part: u32,
        pub(super) home: u32,
    }
}

/// What an [`Order`] asks for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Action {
    Add,
    Remove,
    /// Removes a background car, whose place the density may fill again.
    Rest,
    Steer,
    HandBack,
    Send,
}

wgsl_struct! {
    /// What the game wants of one car. Each [`Action`] reads some of the fields.
    pub(super) struct Order {
        pub(super) color: vec4f,
        /// In the world.
        pub(super) position: vec3f,
        pub(super) heading: f32,
        pub(super) size: vec3f,
        pub(super) speed: f32,
        /// How far it is turned from its lane.
        pub(super) swing: f32,
        pub(super) pitch: f32,
        pub(super) car: u32,
        pub(super) generation: u32,
        pub(super) action: u32,
        pub(super) lane: u32,
        /// Of the car's middle along that lane.
        pub(super) along: f32,
        /// How far the car has gone on by the end of the step that is being shown.
        pub(super) lead: f32,
        pub(super) guide: u32,
        pub(super) kind: u32,
        pub(super) lamps: u32,
        pub(super) acceleration: f32,
        pub(super) pace: f32,
        pub(super) random: u32,
        pub(super) unused: vec2u,
    }
}

/// What an [`EventRecord`] tells.
#[derive(Clone, Copy)]
pub(super) enum Happening {
    Entered,
    Arrived,
    GaveUp,
    Touched,
    Gone,
}

impl Happening {
    pub(super) const ALL: [Self; 5] = [Self::Entered, Self::Arrived, Self::GaveUp, Self::Touched, Self::Gone];
}

wgsl_struct! {
    pub(super) struct EventRecord {
        pub(super) step: u32,
        pub(super) car: u32,
        pub(super) generation: u32,
        pub(super) happening: u32,
        /// The obstacle that it touches, or for an arrival whether the game gave the destination.
        pub(super) detail: u32,
    }
}

wgsl_struct! {
    /// A car on its way back to the CPU.
    pub(super) struct Sighting {
        /// In the world.
        pub(super) position: vec3f,
        pub(super) heading: f32,
        pub(super) car: u32,
        pub(super) generation: u32,
        pub(super) state: u32,
        pub(super) kind: u32,
        pub(super) pitch: f32,
        pub(super) speed: f32,
        pub(super) length: f32,
        pub(super) width: f32,
        pub(super) level: f32,
        pub(super) arrivals: u32,
        pub(super) longest_stand: u32,
        pub(super) lamps: u32,
    }
}

wgsl_struct! {
    /// What a frame shows and asks.
    pub(super) struct Frame {
        /// The circle in which cars are reported. A negative radius has none.
        pub(super) centre: vec2f,
        pub(super) radius: f32,
        /// How far back into the last step to look, from 0 to 1.
        pub(super) lag: f32,
    }
}

wgsl_struct! {
    /// Where cars are wanted, and where they may come and go unseen.
    pub(super) struct Surroundings {
        /// The four sides of the view, facing inwards, as the columns.
        pub(super) sides: mat4x4f,
        pub(super) eye: vec3f,
        pub(super) sight: f32,
        pub(super) centre: vec2f,
        pub(super) radius: f32,
        /// How many of the first cars should be there.
        pub(super) wanted: u32,
        pub(super) unused: vec3u,
        pub(super) spots: u32,
    }
}

wgsl_struct! {
    /// A place in a lane that is out of sight.
    pub(super) struct Spot {
        pub(super) lane: u32,
        pub(super) along: f32,
    }
}
