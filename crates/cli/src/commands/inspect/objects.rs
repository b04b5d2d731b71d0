//! Every object of a recording: when it existed, where it was, and what it was linked to.

use relevancy::{ObjectId, ObjectRef};
use relevancy_index::OrderedSet;
use relevancy_sim::play::{Name, Player};
use serde::{Serialize, Serializer};

use super::labels::Labels;
use super::series::Series;

/// Stands for each coordinate of an object that has no position.
pub(super) const NOWHERE: u32 = f32::NAN.to_bits();
const NO_PLACE: [u32; 4] = [NOWHERE, NOWHERE, NOWHERE, 0];
/// The life of an object that does not exist.
const NO_LIFE: u32 = 0;
const NO_LINKS: u32 = 0;

/// How an object follows another, which is given by its number.
#[derive(PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase", tag = "kind", content = "to")]
enum Link {
    Parent(usize),
    Carrier(usize),
    Dependency(usize),
}

/// The latest object to have a name.
struct Holder {
    id: ObjectId,
    class: u32,
    /// How many objects have had the name, with this one.
    life: u32,
}

/// An object of the page is known by name and not by handle, so one that respawns continues as the
/// same one, in its next life.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Objects {
    object_names: Labels,
    /// The life and the class.
    lives: Series<2>,
    /// x, y, z and space.
    places: Series<4>,
    /// An index into `link_lists`.
    links: Series<1>,
    #[serde(serialize_with = "as_list")]
    link_lists: OrderedSet<Vec<Link>>,
    /// By number.
    #[serde(skip)]
    holders: Vec<Holder>,
    /// By the index of its handle, the latest object and its number.
    #[serde(skip)]
    numbers: Vec<Option<(ObjectId, usize)>>,
    /// The objects whose index another took on this frame.
    #[serde(skip)]
    replaced: Vec<(ObjectId, usize)>,
}

fn as_list<S: Serializer>(lists: &OrderedSet<Vec<Link>>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(lists)
}

impl Objects {
    pub(super) fn new() -> Self {
        Self {
            object_names: Labels::default(),
            lives: Series::new([NO_LIFE, 0]),
            places: Series::new(NO_PLACE),
            links: Series::new([NO_LINKS]),
            link_lists: OrderedSet::from_iter([Vec::new()]),
            holders: Vec::new(),
            numbers: Vec::new(),
            replaced: Vec::new(),
        }
    }

    pub(super) fn record(&mut self, player: &Player, frame: u32) {
        let world = player.replicator().world();
        self.replaced.clear();
        // All get a number first, since a link may lead to an object that comes later.
        for object in world.objects() {
            if self.number(object.id()).is_none() {
                self.add(object, player);
            }
        }
        let recent: Vec<_> = self.recent().collect();
        for (id, number) in recent {
            let Holder { class, life, .. } = self.holders[number];
            let (life, place, links) = match world.object(id) {
                Ok(object) => (life, place_of(object), self.intern_links(object)),
                Err(_) => (NO_LIFE, NO_PLACE, NO_LINKS),
            };
            self.lives.set(number, frame, [life, class]);
            self.places.set(number, frame, place);
            self.links.set(number, frame, [links]);
        }
    }

    fn add(&mut self, object: ObjectRef, player: &Player) {
        let id = object.id();
        let name = player.names().object_name(id).cloned();
        let number = self.object_names.number(name.unwrap_or_else(|| Name::from(&*id.to_string())));
        let class = object.class_id().index() as u32;
        match self.holders.get_mut(number) {
            Some(holder) => *holder = Holder { id, class, life: holder.life + 1 },
            None => self.holders.push(Holder { id, class, life: 1 }),
        }
        self.numbers.resize(self.numbers.len().max(id.index() + 1), None);
        if let Some(former) = self.numbers[id.index()].replace((id, number)) {
            self.replaced.push(former);
        }
    }

    fn intern_links(&mut self, object: ObjectRef) -> u32 {
        let number = |id| self.number(id);
        let parent = object.parent().and_then(number).map(Link::Parent);
        let carrier = object.attached_to().and_then(number).map(Link::Carrier);
        let dependencies = object.dependencies().filter_map(|(id, _)| number(id));
        let links: Vec<_> =
            parent.into_iter().chain(carrier).chain(dependencies.map(Link::Dependency)).collect();
        if links.is_empty() { NO_LINKS } else { self.link_lists.insert_full(links).0 as u32 }
    }

    pub(super) fn number(&self, id: ObjectId) -> Option<usize> {
        let (known, number) = (*self.numbers.get(id.index())?)?;
        (known == id).then_some(number)
    }

    /// Every object that exists, or did on the frame before, and some that have long gone. One
    /// whose name another has taken is left out.
    pub(super) fn recent(&self) -> impl Iterator<Item = (ObjectId, usize)> {
        let all = self.numbers.iter().flatten().chain(&self.replaced).copied();
        all.filter(|&(id, number)| self.holders[number].id == id)
    }

    pub(super) fn recent_count(&self) -> usize {
        self.numbers.iter().flatten().count()
    }

    pub(super) fn size(&self) -> usize {
        // The first list is the empty one.
        let entries = self.holders.len() + self.link_lists.len() - 1;
        self.lives.size() + self.places.size() + self.links.size() + entries * 4
    }
}

fn place_of(object: ObjectRef) -> [u32; 4] {
    let [x, y, z] = object.position().map_or([NOWHERE; 3], |at| at.map(f32::to_bits));
    [x, y, z, object.space()]
}
