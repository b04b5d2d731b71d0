//! Looks for a proof that every line between two reaches is blocked.
//!
//! Most pairs are settled by [`separation`] alone. The others are divided into [`cases`], each of which
//! is a smaller pair:
//!
//! - by the plane of a wall or a floor that is in the way. Lines that cross it have to pass through
//!   one of its [`openings`], and it is enough to block them before that or after it.
//! - in halves, which needs no flat face.

mod cases;
mod cells;
mod openings;
mod part;
mod separation;

use std::cell::Cell;

use cases::Cases;
use part::Part;
pub(crate) use part::Reach;
pub(crate) use separation::Lead;
use separation::{Outcome, Patch, Separation};

use crate::blockers::Blockers;

/// The faces that one attempt may walk over. Its bounds are in steps, so that every machine gives up alike.
const MAX_FACES: u32 = 8192;

/// How far an attempt goes once the whole reaches have not been separated.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Effort {
    /// It gives up.
    Quick,
    /// It goes into cases, unless the level there is one mesh without seams. On such a level they
    /// hide a twentieth more for five times the time.
    Usual,
    /// It goes into cases. That pays for two who stand still, since their verdict lasts.
    Thorough,
}

/// What an attempt has found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Verdict {
    /// Every line is blocked, and the side that this starts at blocks some of them.
    Hidden(Lead),
    /// Nothing is between the two ends as they stand.
    InSight,
    /// There may be a line, or there is one between other points of their reaches.
    Unproved,
}

/// The eye's reach comes first. `lead` is that of the pair's last proof.
pub(crate) fn attempt(
    blockers: &Blockers<'_>,
    reaches: &mut [Reach; 2],
    lead: Option<Lead>,
    effort: Effort,
) -> Verdict {
    thread_local!(static PATCH: Cell<Patch> = Cell::default());
    let mut patch = PATCH.take();
    let verdict = prove(blockers, reaches, lead, effort, &mut patch);
    PATCH.set(patch);
    verdict
}

fn prove(
    blockers: &Blockers<'_>,
    reaches: &mut [Reach; 2],
    lead: Option<Lead>,
    effort: Effort,
    patch: &mut Patch,
) -> Verdict {
    let (a, b) = (Part::whole(&reaches[0]), Part::whole(&reaches[1]));
    let may_have_seams = || blockers.may_have_seams(a.prism.bounds().and(b.prism.bounds()));
    let mut faces = MAX_FACES;
    let mut separation = Separation::new(blockers, [&a, &b], patch, &mut faces);
    // Most proofs are the last one again, which saves casting a ray.
    if let Some(lead) = lead {
        match separation.follow(lead) {
            Outcome::Separates => return Verdict::Hidden(lead),
            Outcome::Joins if effort == Effort::Quick && !may_have_seams() => {
                return Verdict::Unproved;
            }
            Outcome::Joins | Outcome::Fails => {}
        }
    }

    let hits = blockers.cast([a.point, b.point]);
    if hits.is_empty() {
        return Verdict::InSight;
    }
    if let Some(lead) = separation.find(&hits) {
        return Verdict::Hidden(lead);
    }
    drop(separation);
    let goes_on = match effort {
        Effort::Quick => false,
        Effort::Usual => may_have_seams(),
        Effort::Thorough => true,
    };
    if goes_on && Cases::new(blockers, patch, faces).block(reaches, &hits) {
        Verdict::Hidden(Lead::among(&hits, 0))
    } else {
        Verdict::Unproved
    }
}
