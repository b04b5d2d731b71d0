//! A game's own prioritizers.

use iris::{
    Admission, Batch, Call, ConnectionId, Error, Iris, IrisControl, Lanes, ObjectRef, Preparation,
    Prioritizer, Viewer, World,
};

use crate::game::{Game, cause, iris_config};

/// Gives every object the priority that it was last called with, and notes what it hears.
#[derive(Default)]
struct Dial {
    priority: f32,
    heard: Vec<String>,
}

impl Prioritizer for Dial {
    fn prioritize(&self, _viewer: Viewer<'_>, _batch: Batch<'_>, priorities: &mut Lanes) {
        priorities.fill(self.priority);
    }

    fn add_connection(&mut self, _connection: ConnectionId) {
        self.heard.push("connect".to_owned());
    }

    fn remove_connection(&mut self, _connection: ConnectionId) {
        self.heard.push("disconnect".to_owned());
    }

    fn add_object(&mut self, Admission { object, .. }: Admission<'_>) -> Result<(), String> {
        if object.key() == 13 {
            return Err("it is unlucky".to_owned());
        }
        self.heard.push(format!("add {}", object.key()));
        Ok(())
    }

    fn remove_object(&mut self, object: ObjectRef<'_>) {
        self.heard.push(format!("remove {}", object.key()));
    }

    fn prepare(&mut self, _preparation: &mut Preparation<'_>) {
        self.heard.push("prepare".to_owned());
    }

    fn call(&mut self, call: &Call, _world: &World) -> Result<(), Error> {
        let [priority] = call.numbers[..] else { return Err(call.refusal()) };
        self.priority = priority as f32;
        Ok(())
    }
}

fn with_dial() -> Game {
    let config = iris_config(
        r#""Pawn": (relevance: Always)"#,
        r#"prioritizers: {"dial": (kind: "Dial")}, classes: {"Pawn": (prioritizer: "dial")},
        send_threshold: 1"#,
    );
    Game::new(&config, Iris::new().prioritizer("Dial", |_| Ok(Dial::default())))
}

#[test]
fn it_hears_of_objects_connections_and_ticks() {
    let mut game = with_dial();
    let [first, second] = [1, 2].map(|key| game.add_with("Pawn", |pawn| pawn.key(key)));
    game.step();
    game.set_prioritizer(first, "Static").unwrap();
    game.destroy(second).unwrap();
    let player = game.player;
    game.disconnect(player).unwrap();
    assert_eq!(
        game.prioritizer_mut::<Dial>("dial").unwrap().heard,
        ["connect", "add 1", "add 2", "prepare", "remove 1", "remove 2", "disconnect"]
    );
}

#[test]
fn its_refusal_is_an_error() {
    let mut game = with_dial();
    let unlucky = game.object("Pawn").key(13);
    assert!(cause(game.spawn(unlucky)).ends_with("it is unlucky"));
    assert_eq!(game.world().objects().count(), 0);
}

#[test]
fn a_call_brings_it_numbers_that_are_finite() {
    let mut game = with_dial();
    let pawn = game.add("Pawn", 0.0);
    let mut call = Call::new("set", "dial");
    call.numbers = vec![0.5];
    game.call_driver(&call).unwrap();
    call.numbers = vec![f64::INFINITY];
    assert!(cause(game.call_driver(&call)).contains("finite"));
    assert_eq!(game.timeline(&[pawn], 5), ["S.U.U"]);
}
