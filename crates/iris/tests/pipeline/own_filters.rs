//! What a game's own filter is told, and when.

use std::sync::{Arc, Mutex};

use iris::{
    Admission, Batch, ConnectionId, Filter, Iris, IrisControl, ObjectRef, Preparation, Selection,
    View, World,
};

use crate::game::{Game, cause, iris_config};

#[derive(Clone, Default)]
struct Journal(Arc<Mutex<Vec<String>>>);

impl Journal {
    fn note(&self, entry: impl Into<String>) {
        self.0.lock().unwrap().push(entry.into());
    }

    fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.0.lock().unwrap())
    }

    fn take_only(&self, start: &str) -> Vec<String> {
        self.take().into_iter().filter(|entry| entry.starts_with(start)).collect()
    }
}

/// Notes every call, with the keys of its objects.
struct Spy {
    journal: Journal,
    quiet: bool,
    refuses: Option<u64>,
    admits: bool,
}

impl Filter for Spy {
    fn filter(&self, selection: &mut Selection<'_>) {
        let mut keys = Vec::new();
        selection.retain(|object| {
            keys.push(object.key());
            self.admits
        });
        keys.sort_unstable();
        self.journal.note(format!("filter {keys:?}, {} view", selection.viewer().views().count()));
    }

    fn only_reports_changes(&self) -> bool {
        self.quiet
    }

    fn wants_changes(&self) -> bool {
        true
    }

    fn add_connection(&mut self, _connection: ConnectionId) {
        self.journal.note("connect");
    }

    fn remove_connection(&mut self, _connection: ConnectionId) {
        self.journal.note("disconnect");
    }

    fn add_object(
        &mut self,
        Admission { object, profile, .. }: Admission<'_>,
    ) -> Result<(), String> {
        if self.refuses == Some(object.key()) {
            return Err("it is unlucky".to_owned());
        }
        self.journal.note(format!("add {} {profile:?}", object.key()));
        Ok(())
    }

    fn remove_object(&mut self, object: ObjectRef<'_>) {
        self.journal.note(format!("remove {}", object.key()));
    }

    fn objects_changed(&mut self, batch: Batch<'_>) {
        assert!((1..=512).contains(&batch.len()));
        batch.iter().for_each(|object| self.journal.note(format!("changed {}", object.key())));
    }

    fn prepare(&mut self, _preparation: &mut Preparation<'_>) {
        self.journal.note("before");
    }

    fn finish(&mut self, _world: &World) {
        self.journal.note("after");
    }
}

/// `Spy` writes the journal, and `Picky` refuses the key 13.
fn spied_on(pawn: &str, quiet: bool) -> (Game, Journal) {
    let journal = Journal::default();
    let make = |journal: Journal, refuses| {
        move || Spy { journal: journal.clone(), quiet, refuses, admits: true }
    };
    let (spy, picky) = (make(journal.clone(), None), make(Journal::default(), Some(13)));
    let iris = Iris::new().filter("Spy", move |_| Ok(spy())).filter("Picky", move |_| Ok(picky()));
    let config = iris_config(
        r#""Pawn": (cull_distance: 100, linger: 0), "Rock": ()"#,
        &format!(r#"classes: {{"Pawn": ({pawn})}}"#),
    );
    (Game::new(&config, iris), journal)
}

fn add(game: &mut Game, class: &str, key: u64, x: f32) -> iris::ObjectId {
    game.add_with(class, |object| object.key(key).at([x, 0.0, 0.0]))
}

#[test]
fn it_hears_of_connections_and_of_its_own_root_objects() {
    let (mut game, journal) = spied_on(r#"filters: ["Spy"], profile: "Important""#, false);
    let (pawn, other) = (add(&mut game, "Pawn", 1, 0.0), game.join(0.0));
    add(&mut game, "Rock", 2, 0.0);
    game.add_with("Pawn", |part| part.parent(pawn).key(3));
    game.destroy(pawn).unwrap();
    game.disconnect(other).unwrap();
    let calls = ["connect", r#"add 1 Some("Important")"#, "connect", "remove 1", "disconnect"];
    assert_eq!(journal.take(), calls);
}

#[test]
fn a_tick_calls_before_each_connection_and_after() {
    let (mut game, journal) = spied_on(r#"filters: ["Spy"]"#, false);
    game.join(0.0);
    add(&mut game, "Pawn", 1, 0.0);
    (0..3).for_each(|_| drop(game.step()));
    journal.take();
    game.step();
    assert_eq!(journal.take(), ["before", "filter [1], 1 view", "filter [1], 1 view", "after"]);
}

#[test]
fn one_that_only_reports_changes_is_not_asked_on_a_quiet_tick() {
    let (mut game, journal) = spied_on(r#"filters: ["Spy"]"#, true);
    game.join(0.0);
    add(&mut game, "Pawn", 1, 0.0);
    (0..3).for_each(|_| drop(game.step()));
    journal.take();
    game.step();
    assert_eq!(journal.take(), ["before", "after"]);
    game.look(View::at([1.0; 3]));
    game.step();
    assert_eq!(journal.take_only("filter").len(), 1);
}

#[test]
fn a_later_filter_sees_only_what_the_earlier_admitted() {
    let (mut game, journal) = spied_on(r#"filters: ["Grid", "Spy"]"#, false);
    for (key, x) in [(1, 100.0), (2, 101.0), (3, -5.0), (4, 1e6)] {
        add(&mut game, "Pawn", key, x);
    }
    add(&mut game, "Rock", 5, 0.0);
    game.step();
    assert_eq!(journal.take_only("filter"), ["filter [1, 3], 1 view"]);
}

#[test]
fn it_is_given_each_changed_object_once() {
    let (mut game, journal) = spied_on(r#"filters: ["Spy"]"#, true);
    let pawns: Vec<_> = (0..1000).map(|key| add(&mut game, "Pawn", key, 0.0)).collect();
    let rock = add(&mut game, "Rock", 1000, 0.0);
    game.step();
    assert_eq!(journal.take_only("changed").len(), 1000);

    game.move_to(pawns[7], 1.0);
    game.mark_dirty(pawns[9]).unwrap();
    game.destroy(pawns[9]).unwrap();
    game.change(&[pawns[7], pawns[8], rock]);
    assert_eq!(journal.take_only("changed"), ["changed 7", "changed 8"]);
}

#[test]
fn changes_go_to_the_filters_that_an_object_has_now() {
    let (mut game, journal) = spied_on(r#"filters: ["Spy"]"#, true);
    let (pawn, rock) = (add(&mut game, "Pawn", 1, 0.0), add(&mut game, "Rock", 2, 0.0));
    game.step();
    game.set_filters(pawn, &["Grid"]).unwrap();
    game.set_filters(rock, &["Spy"]).unwrap();
    journal.take();
    game.change(&[pawn, rock]);
    assert_eq!(journal.take_only("changed"), ["changed 2"]);
}

#[test]
fn a_refusal_is_an_error_and_is_undone_in_the_earlier_filters() {
    let (mut game, journal) = spied_on(r#"filters: ["Spy", "Picky"]"#, true);
    let unlucky = game.object("Pawn").key(13);
    assert_eq!(
        cause(game.spawn(unlucky)),
        r#"the filter "Picky" refuses the object: it is unlucky"#
    );
    assert_eq!(game.world().objects().count(), 0);

    let rock = add(&mut game, "Rock", 13, 0.0);
    assert!(game.set_filters(rock, &["Spy", "Picky"]).is_err());
    assert_eq!(game.filters_of(rock).unwrap(), ["Grid"]);
    assert_eq!(journal.take()[1..], ["add 13 None", "remove 13", "add 13 None", "remove 13"]);
}

#[test]
fn changing_a_filter_wakes_every_connection() {
    let (mut game, _) = spied_on(r#"filters: ["Spy"]"#, true);
    let pawn = add(&mut game, "Pawn", 1, 0.0);
    assert_eq!(game.stays_for(pawn), 1000);
    game.filter_mut::<Spy>("Spy").unwrap().admits = false;
    assert_eq!(game.next_scope(), []);
    let why = game.explain(game.player, pawn).unwrap().reason.to_string();
    assert_eq!(why, r#"the filter "Spy" does not select it"#);
}
