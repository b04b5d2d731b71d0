//! Iris's prioritizers, by the names that classes ask for.

use std::collections::{HashMap, HashSet};

use relevancy::Named;
use relevancy::iris::ComponentConfig;

use super::account::{Account, REPLACED};
use super::entry::{Entry, LineError, normal_path, short_name};
use super::layout;
use super::prioritizer_kinds::Kind;
use super::report::Reason;
use super::sections::Sections;
use super::setting::Setting;

const DEFAULT: &str = "default";
const STATIC: &str = "Static";

pub(super) struct Prioritizers {
    /// What each of Unreal's names is called in the config. It is absent for the game's own classes.
    names: HashMap<String, Option<Setting<String>>>,
    /// The `prioritizers` of the `iris` section.
    pub(super) config: Named<ComponentConfig>,
}

impl Prioritizers {
    pub(super) fn read(sections: &Sections, account: &mut Account) -> Result<Self, LineError> {
        let built_in = [(DEFAULT, Kind::Sphere.name()), ("none", STATIC)];
        let names =
            built_in.map(|(name, kind)| (name.to_owned(), Some(Setting::assumed(kind.to_owned()))));
        let mut prioritizers = Self { names: names.into(), config: Named::default() };
        for kind in Kind::ALL {
            if !sections.get(&kind.config_class()).is_empty() {
                prioritizers.tune(kind, sections, account)?;
            }
        }

        let section = sections.get("IrisCore.NetObjectPrioritizerDefinitions");
        let mut seen = HashSet::new();
        for line in section.list("NetObjectPrioritizerDefinitions").iter().rev() {
            let name = key(line.required(&line.fields()?, "PrioritizerName")?);
            if !seen.insert(name.clone()) {
                account.unless_carried(line, REPLACED);
                continue;
            }
            let defined = prioritizers.define(line, sections, account)?;
            prioritizers.names.insert(name, defined);
        }
        Ok(prioritizers)
    }

    /// Gives a kind the settings of its own section, for every class that has it.
    fn tune(
        &mut self,
        kind: Kind,
        sections: &Sections,
        account: &mut Account,
    ) -> Result<(), LineError> {
        let settings = kind.carry_settings(&kind.section(sections), account)?;
        if !settings.is_empty() {
            self.config.insert(kind.name(), layout::component(kind.name(), settings));
        }
        Ok(())
    }

    /// Reads a definition, and returns its name in the config.
    fn define(
        &mut self,
        line: &Entry,
        sections: &Sections,
        account: &mut Account,
    ) -> Result<Option<Setting<String>>, LineError> {
        let fields = line.fields()?;
        let name = line.required(&fields, "PrioritizerName")?;
        let class = line.required(&fields, "ClassName")?;
        let config = fields.get("ConfigClassName");
        let is_class =
            |kind: &Kind| kind.unreal_class().eq_ignore_ascii_case(short_name(class.class_path()));
        let Some(kind) = Kind::ALL.into_iter().find(is_class) else {
            let why = "write these prioritizers of the game's own: until then, their classes have the default";
            account.remark(line, Reason::to_do(why));
            return Ok(None);
        };
        let called =
            |text: &str| Setting::new(text.to_owned(), name).because_of(class).because(config);

        let path = config.map(|config| normal_path(config.class_path()));
        let own = path
            .filter(|path| *path != normal_path(&kind.config_class()))
            .map(|path| sections.get(&path));
        let Some(own) = own.filter(|own| !own.is_empty()) else {
            self.tune(kind, sections, account)?;
            account.unless_carried(line, "no class in the files has these prioritizers");
            return Ok(Some(called(kind.name())));
        };
        // A kind's name would change that kind for every class.
        let is_taken =
            name.text() == STATIC || Kind::ALL.iter().any(|kind| kind.name() == name.text());
        let called =
            called(&if is_taken { format!("Own{}", name.text()) } else { name.text().to_owned() });
        let settings = kind.carry_settings(&own.over(&kind.section(sections)), account)?;
        self.config.insert(account.carry(&called), layout::component(kind.name(), settings));
        Ok(Some(called))
    }

    /// The config's name for a prioritizer, if it has one. Unreal's is given as [`key`] spells it.
    pub(super) fn get(
        &self,
        name: &Setting<String>,
        account: &mut Account,
    ) -> Option<Setting<String>> {
        let Some(defined) = self.names.get(name.peek()) else {
            let why = "the files do not define these prioritizers, so their classes have the default: name BaseEngine.ini first if it does";
            for entry in name.sources() {
                account.remark(entry, Reason::to_do(why));
            }
            return None;
        };
        account.pass_over(name, "these name a prioritizer of the game's own");
        Some(defined.clone()?.because(name.sources()))
    }

    /// That of a `Spatial` class which names none.
    pub(super) fn spatial_default(&self) -> Option<Setting<String>> {
        self.names.get(DEFAULT)?.clone()
    }
}

/// A prioritizer's name, in one spelling.
pub(super) fn key(name: &Entry) -> String {
    match &*name.name() {
        "" => "none",
        "defaultprioritizer" => DEFAULT,
        other => other,
    }
    .to_owned()
}
