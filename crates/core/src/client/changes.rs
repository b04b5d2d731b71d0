//! Finds the rows and lanes that a tick's changes concern, for one connection.

use relevancy_bitset::transfer;
use relevancy_index::{News, PageId, Slot, prefetch};

use super::{Client, Scratch};
use crate::World;
use crate::driver::{Source, Viewer};
use crate::tick::Tick;

impl Client {
    #[inline]
    pub(super) fn take_changes(
        &mut self,
        tick: &Tick<'_>,
        viewer: Viewer<'_>,
        news: News,
        scratch: &mut Scratch,
    ) {
        let world = tick.world;
        if !world.index.store.touched().is_empty() {
            self.follow_touches(tick, scratch);
            self.follow_listed(world, &mut scratch.pages);
            scratch.pages.extend_from_slice(&tick.frame.open_pages);
        }
        self.linger.expire(world.tick(), &world.index.depots, |page, lanes| {
            let row = self.rows.find_or_add(page);
            self.rows[row].lingering &= !lanes;
            scratch.pages.push(page);
        });
        if news.any() {
            self.take_news(viewer, news, scratch);
        }
    }

    fn take_news(&mut self, viewer: Viewer<'_>, news: News, scratch: &mut Scratch) {
        let (world, pages) = (viewer.world, &mut scratch.pages);
        if news.has(News::ALL) {
            let routes =
                (0..).zip(&world.plan.routes).filter(|(_, route)| route.open || !world.config.cull);
            pages.extend(routes.flat_map(|(route, _)| world.grid.pages_of(route)));
        }
        if news.has(News::RULES) {
            for (page, row) in self.rows.iter_mut() {
                row.reconsider(!0);
                pages.push(page);
            }
            for object in world.pin_candidates(viewer.connection) {
                self.poke(world.index.slot(object), pages);
            }
        } else if news.has(News::SPACES) && !self.linger.is_empty() {
            pages.extend(
                self.rows.iter().filter(|(_, row)| row.lingering != 0).map(|(page, _)| page),
            );
        }
        for &object in &world.index.connections[viewer.connection].inbox {
            self.poke(world.index.slot(object), pages);
        }
        if news.has(News::TARGETS) {
            self.retarget(viewer, scratch);
        }
    }

    /// Has an object's rules looked at again, whether or not it meant anything here before.
    fn poke(&mut self, slot: Slot, pages: &mut Vec<PageId>) {
        let row = self.rows.find_or_add(slot.page());
        self.rows[row].reconsider(slot.bit());
        self.rows[row].repin |= slot.bit();
        if pages.last() != Some(&slot.page()) {
            pages.push(slot.page());
        }
    }

    fn retarget(&mut self, viewer: Viewer<'_>, Scratch { pages, targets, .. }: &mut Scratch) {
        let index = &viewer.world.index;
        targets.clear();
        for target in viewer.views().filter_map(|view| index.resolve(view.target?).ok()) {
            let carriers = std::iter::successors(Some(target), |&object| index.carried_by(object));
            targets.extend(
                [Some(target), carriers.last()]
                    .into_iter()
                    .flatten()
                    .map(|object| index.tag(object).id),
            );
        }
        targets.sort_unstable();
        targets.dedup();
        if *targets != self.targets {
            let before = std::mem::take(&mut self.targets);
            for slot in before.iter().chain(&*targets).filter_map(|&id| index.locate(id).ok()) {
                self.poke(slot, pages);
            }
            self.targets = before;
            self.targets.clone_from(targets);
        }
    }

    fn follow_touches(&mut self, tick: &Tick<'_>, Scratch { pages, rows, .. }: &mut Scratch) {
        let store = &tick.world.index.store;
        let mut touched = self.rows.among(store.touched());
        rows.clear();
        while let Some(row) = touched.next_in(&self.rows) {
            prefetch(&self.rows[row]);
            store[self.rows.pages()[row]].prefetch_header();
            rows.push(row);
        }
        for at in 0..rows.len() {
            let (source, page) = (rows[at], self.rows.pages()[rows[at]]);
            for (from, to) in tick.world.index.store.forwarded(page, self.rows[source].known()) {
                let target = self.rows.find_or_add(to.page());
                if self.rows[source].lingering & from.bit() != 0 {
                    self.linger.transfer(from, to);
                }
                if let Some([old, new]) = self.rows.pair_mut(source, target) {
                    for (old, new) in old.portable().into_iter().zip(new.portable()) {
                        transfer(old, from.bit(), new, to.bit());
                    }
                }
                pages.extend((self.rows[source].known() == 0).then_some(page));
                rows.push(target);
            }
        }
        for &row in rows.iter() {
            let page = self.rows.pages()[row];
            let touched = store[page].changes.touched;
            self.rows[row].reconsider(touched);
            // An object that is new to this connection is for its sources to report.
            pages.extend((touched & self.rows[row].known() != 0).then_some(page));
            for &(leader, follower) in tick.frame.links_from(page) {
                if self.rows[row].scope & leader.bit() != 0 {
                    let row = self.rows.find_or_add(follower.page());
                    self.rows[row].relead |= follower.bit();
                    pages.push(follower.page());
                }
            }
        }
    }

    /// Makes the sources' lists follow the objects that have moved, and drop those that have died.
    #[inline]
    fn follow_listed(&mut self, world: &World, pages: &mut Vec<PageId>) {
        let store = &world.index.store;
        for (source, picks) in self.picks.iter_mut().enumerate() {
            let first = pages.len();
            let listed = picks.listed.words().iter().map(|word| word.0);
            pages.extend(listed.filter(|&page| store.touched().contains(page)));
            for at in first..pages.len() {
                let (page, lanes) = (pages[at], picks.listed.word(pages[at]));
                picks.listed.assign(page, !store[page].alive(), false);
                for (_, to) in world.index.store.forwarded(page, lanes) {
                    let target = &store[to.page()];
                    if world.plan.serves(Source(source), target.route) {
                        picks.listed.assign(to.page(), to.bit() & target.alive(), true);
                        pages.push(to.page());
                    }
                }
            }
        }
    }
}
