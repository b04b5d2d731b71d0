//! Who sees each class: the fewest that any line which may have held allows.

use super::account::{Account, SHOWS_LESS};
use super::classes::{Claim, Class, Reach};
use super::filters::Filter;
use super::report::Reason;
use super::setting::Setting;
use super::system::{NOT_IN_USE, System};

const ALWAYS: &str =
    "every client sees these Always classes: make OwnerOnly any that is bOnlyRelevantToOwner";
const UNCLAIMED: &str = "no line in use says who sees these classes, so they are Spatial: give each its base class's relevance";
const MANUAL: &str = "nobody sees these Manual classes: show them with groups or dependencies";
const STARTER: &str = "the files name no class, so start from this one";
const CONTROLLER: &str = "these are controllers by their names, so they are OwnerOnly";
const ROOT: &str = "every class would extend this one, so it has DefaultSpatialFilterName's filter";

pub(super) struct Reaches<'a> {
    pub(super) system: System,
    /// Iris's filter for the actors that name none.
    pub(super) default_filter: Option<&'a Filter>,
    /// The classes that every actor derives from.
    pub(super) roots: Vec<&'a Class>,
}

impl Reaches<'_> {
    /// Decides who sees a class, and says what the user should know about that.
    pub(super) fn decide(&self, name: &str, class: &Class, account: &mut Account) -> Reach {
        let is_claimed = self.is_claimed(class);
        let mut reach =
            if is_claimed { Setting::assumed(Reach::Always) } else { self.inherited(account) };
        for claim in &class.claims {
            // A system that did not run cannot widen anything. Only Iris is sure to have run.
            if self.ran(claim) || self.system != System::Iris || !is_claimed {
                let why = if self.ran(claim) { SHOWS_LESS } else { NOT_IN_USE };
                account.pass_over(&claim.reach, why);
                if claim.reach.peek() < reach.peek() {
                    reach = Setting::assumed(*claim.reach.peek());
                }
            } else {
                account.pass_over(&claim.reach, NOT_IN_USE);
            }
        }
        let claimed = account.carry(&reach);
        for claim in class.claims.iter().filter(|claim| *claim.reach.peek() == claimed) {
            account.carry(&claim.reach);
        }

        let (reach, change) = self.correct(class, claimed, account);
        let reason = match reach {
            _ if class.mention.is_none() => Some(Reason::to_do(STARTER)),
            Reach::Always => Some(Reason::check(ALWAYS)),
            Reach::Spatial if !is_claimed => Some(Reason::check(UNCLAIMED)),
            Reach::Manual => Some(Reason::to_do(MANUAL)),
            Reach::Spatial | Reach::OwnerOnly => change.map(Reason::changed),
        };
        if let Some(reason) = reason {
            account.remark_on_class(name, class.mention.as_ref(), reason);
        }
        reach
    }

    /// Whether the system that ran has a line on who sees the class.
    pub(super) fn is_claimed(&self, class: &Class) -> bool {
        class.claims.iter().any(|claim| self.ran(claim))
    }

    fn ran(&self, claim: &Claim) -> bool {
        self.system == if claim.by_graph { System::Graph } else { System::Iris }
    }

    /// The most that a class without a line of its own can be sure to have had.
    fn inherited(&self, account: &mut Account) -> Setting<Reach> {
        let claims =
            self.roots.iter().flat_map(|root| &root.claims).filter(|claim| self.ran(claim));
        let default = self.default_filter.filter(|_| self.system == System::Iris);
        let limits = claims.map(|claim| &claim.reach).chain(default.map(|filter| &filter.reach));
        let limits = limits.filter(|limit| *limit.peek() <= Reach::Spatial);
        limits.fold(Setting::assumed(Reach::Spatial), |least, limit| {
            account.lesser(least, limit.clone(), SHOWS_LESS)
        })
    }

    /// Applies what Unreal does in code, beyond the filter or the node that a line names.
    fn correct(
        &self,
        class: &Class,
        claimed: Reach,
        account: &mut Account,
    ) -> (Reach, Option<&'static str>) {
        if class.may_be_controller() && claimed >= Reach::OwnerOnly {
            return (Reach::OwnerOnly, Some(CONTROLLER));
        }
        match self.default_filter {
            Some(default)
                if class.is_root() && claimed == Reach::Always && self.system == System::Iris =>
            {
                (account.carry(&default.reach), Some(ROOT))
            }
            _ => (claimed, None),
        }
    }
}
