//! What the files say of each class, and which line counts when two disagree.

use std::collections::HashMap;

use relevancy::Mobility;

use super::entry::Entry;
use super::report::Report;

/// Who sees a class, from the fewest to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    Manual,
    Spatial,
    Always,
}

/// What one line says about who sees a class.
pub(super) struct Claim {
    pub(super) reach: Reach,
    pub(super) by_graph: bool,
    pub(super) entry: Entry,
}

pub(super) struct Class {
    path: String,
    /// The first line that names it.
    pub(super) mention: Entry,
    pub(super) claims: Vec<Claim>,
    pub(super) profile: Option<Entry>,
    pub(super) prioritizer: Option<&'static str>,
    pub(super) mobility: Option<Mobility>,
    pub(super) multicast_opens: Option<bool>,
}

/// Which of Unreal's two systems the game ran.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum System {
    Iris,
    /// Iris may have run instead: that is switched outside these sections.
    Graph,
}

impl Class {
    /// The narrowest claim that may have held. A system that did not run cannot widen anything.
    pub(super) fn reach(&self, system: System, default_reach: Reach, report: &mut Report) -> Reach {
        let ran = |claim: &Claim| claim.by_graph == (system == System::Graph);
        let has_claim_that_ran = self.claims.iter().any(ran);
        let held = self
            .claims
            .iter()
            .filter(|claim| ran(claim) || system == System::Graph || !has_claim_that_ran);
        let ceiling = if has_claim_that_ran { Reach::Always } else { default_reach };
        let reach = held.map(|claim| claim.reach).fold(ceiling, Reach::min);
        for claim in self.claims.iter().filter(|claim| claim.reach != reach) {
            let why = if ran(claim) {
                "another line shows less"
            } else {
                "this system is not the one in use"
            };
            report.add(&claim.entry, format_args!("{why}, so the class is {reach:?}"));
        }
        if self.claims.is_empty() {
            report.add(&self.mention, format_args!("no line says who sees it, so it is {reach:?}"));
        }
        reach
    }
}

#[derive(Default)]
pub(super) struct Classes {
    all: Vec<Class>,
    by_path: HashMap<String, usize>,
}

impl Classes {
    /// The class that a field names.
    pub(super) fn named_by(&mut self, field: &Entry) -> &mut Class {
        let index =
            *self.by_path.entry(field.class_path().to_lowercase()).or_insert(self.all.len());
        if index == self.all.len() {
            self.all.push(Class {
                path: field.class_path().to_owned(),
                mention: field.clone(),
                claims: Vec::new(),
                profile: None,
                prioritizer: None,
                mobility: None,
                multicast_opens: None,
            });
        }
        &mut self.all[index]
    }

    /// Each class with its short name, or with its path if another has that name too.
    pub(super) fn iter(&self) -> impl Iterator<Item = (&str, &Class)> {
        let mut uses = HashMap::<_, usize>::new();
        for class in &self.all {
            *uses.entry(short_name(&class.path).to_lowercase()).or_default() += 1;
        }
        self.all.iter().map(move |class| {
            let short = short_name(&class.path);
            let is_unique = uses[&short.to_lowercase()] == 1 && !short.is_empty();
            (if is_unique { short } else { &class.path }, class)
        })
    }
}

/// `Pawn`, from `/Script/Engine.Pawn`.
pub(super) fn short_name(path: &str) -> &str {
    path.rsplit(['.', '/']).next().unwrap_or(path)
}
