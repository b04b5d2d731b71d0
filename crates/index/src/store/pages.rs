//! The memory of pages.
//!
//! They are in chunks, so that a page's address follows from its id without a cache miss, and
//! memory still goes back when the world shrinks.

use std::ops::{Index, IndexMut};

use crate::{Page, PageId};

const CHUNK: usize = 16;

/// What a page in a freed chunk reads as.
static CLOSED: Page = Page::new(0, None, 0.0);

type Chunk = Box<[Page; CHUNK]>;

#[derive(Default)]
pub(super) struct Pages {
    chunks: Vec<Option<Chunk>>,
    /// By chunk: the number of its pages that are open.
    open_in: Vec<u8>,
    open: usize,
    /// The closed pages of the chunks that exist.
    free: Vec<PageId>,
    freed_chunks: Vec<usize>,
    /// Whether a chunk has lost its last open page since chunks were last freed.
    any_emptied: bool,
}

fn chunk() -> Chunk {
    Box::new([const { Page::new(0, None, 0.0) }; CHUNK])
}

impl Pages {
    pub(super) fn open(&mut self, page: Page) -> PageId {
        if self.free.is_empty() {
            self.add_chunk();
        }
        let id = self.free.pop().unwrap_or_default();
        self.open_in[id.get() / CHUNK] += 1;
        self.open += 1;
        self[id] = page;
        id
    }

    pub(super) fn close(&mut self, id: PageId) {
        self.open_in[id.get() / CHUNK] -= 1;
        self.any_emptied |= self.open_in[id.get() / CHUNK] == 0;
        self.open -= 1;
        self.free.push(id);
    }

    fn add_chunk(&mut self) {
        let at = self.freed_chunks.pop().unwrap_or_else(|| {
            self.chunks.push(None);
            self.open_in.push(0);
            self.chunks.len() - 1
        });
        self.chunks[at] = Some(chunk());
        self.free.extend((at * CHUNK..(at + 1) * CHUNK).rev().map(PageId::new));
    }

    /// Keeps some pages ready, so that objects drifting between cells cause no allocation.
    pub(super) fn keep_spares(&mut self) {
        let wanted = self.open / 64 + CHUNK;
        if self.free.len() < wanted / 4 {
            while self.free.len() < wanted {
                self.add_chunk();
            }
            self.free.reserve(3 * wanted);
        } else if self.free.len() > 3 * wanted && std::mem::take(&mut self.any_emptied) {
            let surplus = (self.free.len() - wanted) / CHUNK;
            let chunks = self.chunks.iter_mut().zip(&self.open_in).enumerate().rev();
            let empty = chunks.filter(|(_, (chunk, open))| chunk.is_some() && **open == 0);
            for (at, (chunk, _)) in empty.take(surplus) {
                *chunk = None;
                self.freed_chunks.push(at);
            }
            self.free.retain(|&id| self.chunks[id.get() / CHUNK].is_some());
        }
    }

    /// One more than the highest id.
    pub(super) fn bound(&self) -> usize {
        self.chunks.len() * CHUNK
    }

    /// A page, unless its chunk has been freed. Indexing would bring allocating code into a hot loop.
    #[inline(always)]
    pub(super) fn get_mut(&mut self, id: PageId) -> Option<&mut Page> {
        Some(&mut self.chunks.get_mut(id.get() / CHUNK)?.as_mut()?[id.get() % CHUNK])
    }

    /// Two different open pages at once.
    pub(super) fn pair_mut(&mut self, ids: [PageId; 2]) -> Option<[&mut Page; 2]> {
        let chunks = ids.map(|id| id.get() / CHUNK);
        let offsets = ids.map(|id| id.get() % CHUNK);
        if chunks[0] == chunks[1] {
            return self.chunks[chunks[0]].as_mut()?.get_disjoint_mut(offsets).ok();
        }
        let [first, second] = self.chunks.get_disjoint_mut(chunks).ok()?;
        Some([&mut first.as_mut()?[offsets[0]], &mut second.as_mut()?[offsets[1]]])
    }
}

impl Index<PageId> for Pages {
    type Output = Page;

    #[inline]
    fn index(&self, id: PageId) -> &Page {
        let chunk = self.chunks[id.get() / CHUNK].as_ref();
        chunk.map_or(&CLOSED, |chunk| &chunk[id.get() % CHUNK])
    }
}

impl IndexMut<PageId> for Pages {
    #[inline]
    fn index_mut(&mut self, id: PageId) -> &mut Page {
        &mut self.chunks[id.get() / CHUNK].get_or_insert_with(chunk)[id.get() % CHUNK]
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 30, rng_seed: RngSeed::Fixed(8), ..Default::default() })]

        #[test]
        fn open_pages_keep_their_content_while_chunks_come_and_go(
            ticks in prop::collection::vec((0..200u16, 0..300usize, any::<usize>()), 1..12),
        ) {
            let (mut pages, mut naive, mut label) = (Pages::default(), BTreeMap::new(), 0);
            for (opened, closed, first) in ticks {
                for _ in 0..opened {
                    label += 1;
                    prop_assert_eq!(naive.insert(pages.open(Page::new(label, None, 0.0)), label), None);
                }
                let ids: Vec<_> = naive.keys().copied().skip(first % 50).take(closed).collect();
                for id in ids {
                    naive.remove(&id);
                    pages.close(id);
                }
                pages.keep_spares();
                prop_assert!(naive.iter().all(|(&id, &label)| pages[id].route() == label));
            }
            naive.keys().for_each(|&id| pages.close(id));
            pages.keep_spares();
            prop_assert!(pages.chunks.iter().flatten().count() <= 3);
        }
    }
}
