//! Single calls, in the world of the royale scene.

use std::hint::black_box;

use criterion::Criterion;
use relevancy::{
    ClassConfig, ClassId, Config, ConnectionId, Delivery, Group, GroupKind, Object, ObjectId,
    Replicator, View,
};
use relevancy_sim::scene::Scene;

struct Game {
    net: Replicator,
    class: ClassId,
    objects: Vec<(ObjectId, [f32; 3])>,
    player: ConnectionId,
}

impl Game {
    fn new() -> Self {
        let mut config = Config::default().with_class("Prop", ClassConfig::new());
        (config.delivery, config.threads) = (Delivery::Off, 1);
        let mut net = Replicator::new(&config).unwrap();
        let (class, world) = (net.class("Prop").unwrap(), Scene::named("royale").unwrap().start());
        let mut spawn = |position| (net.spawn(Object::new(class).at(position)).unwrap(), position);
        let objects = world.objects().map(|object| spawn(object.position)).collect();
        let mut join = |position: [f32; 3]| {
            let connection = net.connect().unwrap();
            net.set_view(connection, View::at(position)).unwrap();
            connection
        };
        let players: Vec<_> = world.views().iter().map(|view| join(view.position)).collect();
        net.tick();
        Self { net, class, objects, player: players[0] }
    }
}

/// Times `call` in a fresh world. It gets each object in turn, at a place a step from its last.
fn bench<T>(
    criterion: &mut Criterion,
    name: &str,
    mut call: impl FnMut(&mut Game, ObjectId, [f32; 3]) -> T,
) {
    let (mut game, mut next, mut step) = (Game::new(), 0, 20.0);
    criterion.bench_function(name, |bencher| {
        bencher.iter(|| {
            let (object, [x, y, z]) = game.objects[next];
            next += 1;
            if next == game.objects.len() {
                (next, step) = (0, -step);
            }
            call(&mut game, black_box(object), [x + step, y, z])
        });
    });
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    single_calls(&mut criterion);
    calls_that_need_a_tick(&mut criterion);
    criterion.final_summary();
}

fn single_calls(criterion: &mut Criterion) {
    bench(criterion, "set_position", |game, object, to| game.net.set_position(object, to).unwrap());
    bench(criterion, "mark_dirty", |game, object, _| game.net.mark_dirty(object).unwrap());
    bench(criterion, "set_view", |game, _, to| {
        game.net.set_view(game.player, View::at(to)).unwrap()
    });
    bench(criterion, "is_in_scope", |game, object, _| {
        game.net.is_in_scope(game.player, object).unwrap()
    });
    bench(criterion, "watchers", |game, object, _| game.net.watchers(object).unwrap().count());
    bench(criterion, "explain", |game, object, _| game.net.explain(game.player, object).unwrap());
}

fn calls_that_need_a_tick(criterion: &mut Criterion) {
    bench(criterion, "tick/nothing_changed", |game, _, _| game.net.tick());
    bench(criterion, "tick/spawn_and_destroy", |game, _, place| {
        let object = game.net.spawn(Object::new(game.class).at(place)).unwrap();
        game.net.destroy(object).unwrap();
        game.net.tick()
    });
    bench(criterion, "tick/join_and_leave", |game, _, place| {
        let connection = game.net.connect().unwrap();
        game.net.set_view(connection, View::at(place)).unwrap();
        game.net.tick();
        game.net.disconnect(connection).unwrap();
    });
    bench(criterion, "tick/hide_and_show", |game, object, _| {
        let group = game.net.create_group(Group::new(GroupKind::Exclusion)).unwrap();
        game.net.add_to_group(group, object).unwrap();
        game.net.tick();
        game.net.destroy_group(group).unwrap();
    });
}
