//! Legacy's urgency.

use relevancy::{Drivers, View};

use crate::game::Game;

const CONFIG: &str = r#"(driver: Legacy, classes: {"Pawn": (), "Score": (relevance: Always)})"#;

#[test]
fn legacy_scores_priority_times_wait_times_a_view_factor() {
    for (x, ticks, score) in [
        (2000.0, 1, 2.0),
        (2001.0, 1, 1.0),
        (-2000.0, 1, 1.0),
        (-8000.0, 1, 0.4),
        (-8001.0, 1, 0.2),
        (-8001.0, 7, 1.4),
    ] {
        let mut game = Game::new(CONFIG, Drivers::new());
        game.look(View::at([0.0; 3]).facing([3.0, 0.0, 0.0]));
        let [low, high] = [0.99, 1.01].map(|factor| {
            let ruler = game.add_with("Score", |ruler| ruler);
            game.set_priority(ruler, Some(score * factor)).map(|()| ruler).unwrap()
        });
        let pawn = game.add("Pawn", x);
        game.step();
        game.mark_dirty(pawn).unwrap();
        (1..ticks).for_each(|_| _ = game.tick());
        assert_eq!(game.order(&[low, high]), [high, pawn, low], "at {x}");
    }
}
