//! The exact search for races.
//!
//! Each place in memory keeps its latest writes and reads. A new access races with one of those
//! unless that *precedes* it, or both are atomic, or both write the same value. An access precedes
//! what its own invocation does later, and what comes after a barrier that both invocations pass.
//! It also precedes what comes after an atomic that follows, at the same place, another one behind
//! a memory barrier: that is how one workgroup hands its results to the next.

use rustc_hash::FxHashMap;

use super::How;
use crate::Stage;
use crate::cpu::machine::Mask;
use crate::limits::WATCHED_WORDS;

/// A place that two invocations may both reach. Stages never race, since a later one waits for what
/// feeds it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::cpu) enum Place {
    /// A word, or a byte if the program reaches less than words.
    Shared(u32),
    /// A buffer, and the first byte of the access.
    Buffer(Stage, u32, u32),
    /// A handle, the coordinates and the sample.
    Texel(Stage, u32, [u32; 4]),
}

/// One lane's access.
#[derive(Clone, Copy, Default)]
pub(in crate::cpu) struct Event {
    /// Zero for none.
    time: u64,
    pub(in crate::cpu) site: u32,
    lane: u16,
    how: How,
    /// A read of what the lane itself has written, to which more writes of that make no difference.
    is_of_own_value: bool,
}

/// The latest event of a kind, and the farthest from it that does not precede it. Whatever follows
/// both follows all the others too.
type Latest = [Event; 2];

#[derive(Clone, Copy, Default)]
struct Cell {
    writes: Latest,
    /// The atomics that write.
    atomics: Latest,
    reads: Latest,
    /// What the latest write stored.
    value: u64,
    /// The latest write that stored something else.
    overwritten: Event,
    /// The lowest and the highest lane of the latest write's batch that stored the value.
    writers: (u16, u16),
}

/// What precedes what, in the batch at hand.
#[derive(Default)]
struct Order {
    now: u64,
    /// When the batch began, and when it last passed a barrier.
    start: u64,
    barrier: u64,
    subgroup_size: usize,
    /// When each subgroup last passed a barrier of its own.
    subgroup_barriers: Vec<u64>,
    /// When each lane last passed a memory barrier.
    fences: Vec<u64>,
    /// For each lane, the time before which atomics have shown it all that happened.
    acquired: Vec<u64>,
}

impl Order {
    fn tick(&mut self) -> u64 {
        self.now += 1;
        self.now
    }

    /// 0 for the same lane, then 1 for the same subgroup, 2 for the same batch and 3 for another.
    fn distance(&self, event: Event, lane: usize) -> u8 {
        let other = usize::from(event.lane);
        match () {
            () if event.time < self.start => 3,
            () if other / self.subgroup_size != lane / self.subgroup_size => 2,
            () => u8::from(other != lane),
        }
    }

    fn precedes(&self, event: Event, lane: usize) -> bool {
        event.time <= self.acquired[lane]
            || match self.distance(event, lane) {
                0 => true,
                1 if event.time < self.subgroup_barriers[lane / self.subgroup_size] => true,
                1 | 2 => event.time < self.barrier,
                _ => false,
            }
    }

    fn add(&self, latest: &mut Latest, new: Event) {
        let lane = usize::from(new.lane);
        let unordered = latest.iter().filter(|&&it| !self.precedes(it, lane));
        let farthest = unordered.max_by_key(|&&it| self.distance(it, lane));
        *latest = [new, farthest.copied().unwrap_or_default()];
    }
}

/// What is wrong with one access.
#[derive(Default)]
pub(in crate::cpu) struct Verdict {
    /// The access that it races with, and that one's lane if it is of this batch.
    pub(in crate::cpu) race: Option<(Event, Option<usize>)>,
    pub(in crate::cpu) is_unwritten: bool,
    /// There was no room to remember it.
    pub(in crate::cpu) is_lost: bool,
}

#[derive(Default)]
pub(in crate::cpu) struct Races {
    order: Order,
    shared: Vec<Cell>,
    /// The place of each other cell in `others`.
    indices: FxHashMap<Place, u32>,
    others: Vec<Cell>,
    /// For a place with atomics, the latest memory barrier that one of them came after.
    released: FxHashMap<Place, u64>,
}

impl Races {
    pub(super) fn forget_buffers(&mut self) {
        self.indices = FxHashMap::default();
        self.others = Vec::new();
        self.released = FxHashMap::default();
    }

    pub(in crate::cpu) fn begin_batch(&mut self, lanes: usize, subgroup_size: u32, shared: usize) {
        let order = &mut self.order;
        order.start = order.tick();
        order.subgroup_size = subgroup_size.max(1) as usize;
        for times in [
            &mut order.subgroup_barriers,
            &mut order.fences,
            &mut order.acquired,
        ] {
            times.clear();
            times.resize(lanes, 0);
        }
        self.shared.clear();
        self.shared.resize(shared, Cell::default());
        self.released
            .retain(|place, _| !matches!(place, Place::Shared(_)));
    }

    pub(in crate::cpu) fn barrier(&mut self) {
        let order = &mut self.order;
        order.barrier = order.tick();
        let known = order.acquired.iter().copied().max().unwrap_or(0);
        order.acquired.fill(known);
    }

    pub(in crate::cpu) fn subgroup_barrier(&mut self, lanes: Mask) {
        let order = &mut self.order;
        let now = order.tick();
        for subgroup in lanes.lanes().map(|lane| lane / order.subgroup_size) {
            if std::mem::replace(&mut order.subgroup_barriers[subgroup], now) < now {
                let mut subgroups = order.acquired.chunks_mut(order.subgroup_size);
                let members = subgroups.nth(subgroup).unwrap_or_default();
                let known = members.iter().copied().max().unwrap_or(0);
                members.fill(known);
            }
        }
    }

    pub(in crate::cpu) fn memory_barrier(&mut self, lanes: Mask) {
        for lane in lanes.lanes() {
            self.order.fences[lane] = self.order.now;
        }
        self.order.tick();
    }

    /// `value` tells what a write stores.
    pub(in crate::cpu) fn access(
        &mut self,
        place: Place,
        lane: usize,
        site: u32,
        how: How,
        value: u64,
    ) -> Verdict {
        let is_shared = matches!(place, Place::Shared(_));
        let cell = match place {
            Place::Shared(index) => self.shared.get_mut(index as usize),
            _ => self.index(place).map(|index| &mut self.others[index]),
        };
        let Some(cell) = cell else {
            return Verdict {
                is_lost: !is_shared,
                ..Verdict::default()
            };
        };
        let order = &self.order;
        let is_empty = cell.writes[0].time == 0 && cell.atomics[0].time == 0;
        let event = Event {
            time: order.now,
            site,
            lane: lane as u16,
            how,
            is_of_own_value: false,
        };
        let race = match how {
            How::Read | How::AtomicRead => cell.read(order, event),
            How::Write => cell.write(order, event, value),
            How::AtomicWrite | How::AtomicUpdate => cell.update(order, event),
        };
        let lane_of = |it: Event| (it.time >= order.start).then_some(it.lane.into());
        let race = race.map(|it| (it, lane_of(it)));
        if how.is_atomic() {
            self.synchronize(place, lane);
        }
        Verdict {
            race,
            is_unwritten: is_shared && is_empty && how.needs_value(),
            is_lost: false,
        }
    }

    fn index(&mut self, place: Place) -> Option<usize> {
        let next = self.others.len();
        if next == WATCHED_WORDS {
            return self.indices.get(&place).map(|&index| index as usize);
        }
        let index = *self.indices.entry(place).or_insert(next as u32) as usize;
        self.others.resize(next.max(index + 1), Cell::default());
        Some(index)
    }

    fn synchronize(&mut self, place: Place, lane: usize) {
        let released = self.released.get(&place).copied().unwrap_or(0);
        let acquired = &mut self.order.acquired[lane];
        *acquired = released.max(*acquired);
        let fence = self.order.fences[lane];
        if fence > released {
            self.released.insert(place, fence);
        }
    }
}

impl Cell {
    fn read(&mut self, order: &Order, mut event: Event) -> Option<Event> {
        let (lowest, highest) = self.writers;
        event.is_of_own_value =
            self.writes[0].time >= order.start && (lowest..=highest).contains(&event.lane);
        order.add(&mut self.reads, event);
        let writes = self.writes.into_iter().filter(|_| !event.is_of_own_value);
        conflict(order, writes.chain(self.atomics), event)
    }

    fn update(&mut self, order: &Order, event: Event) -> Option<Event> {
        order.add(&mut self.atomics, event);
        conflict(order, self.writes.into_iter().chain(self.reads), event)
    }

    fn write(&mut self, order: &Order, event: Event, value: u64) -> Option<Event> {
        let latest = self.writes[0];
        let is_same = latest.time > 0 && value == self.value;
        let race = if is_same {
            let reads = self.reads.into_iter().filter(|it| !it.is_of_own_value);
            conflict(order, reads.chain([self.overwritten]), event)
        } else {
            self.overwritten = latest;
            conflict(order, self.writes.into_iter().chain(self.reads), event)
        };
        let race = race.or_else(|| conflict(order, self.atomics, event));
        let (lowest, highest) = match is_same && latest.time >= order.start {
            true => self.writers,
            false => (event.lane, event.lane),
        };
        self.writers = (lowest.min(event.lane), highest.max(event.lane));
        self.value = value;
        order.add(&mut self.writes, event);
        race
    }
}

/// The first of the earlier events that nothing orders before the new one, unless both are atomic.
fn conflict(order: &Order, earlier: impl IntoIterator<Item = Event>, new: Event) -> Option<Event> {
    earlier.into_iter().find(|it| {
        !(it.how.is_atomic() && new.how.is_atomic() || order.precedes(*it, new.lane.into()))
    })
}
