//! Iris's filters, by the names that classes ask for.

use std::collections::HashMap;

use relevancy::Named;
use relevancy::iris::{ComponentConfig, GridSettings};

use super::account::{Account, SHOWS_LESS};
use super::classes::Reach;
use super::entry::{Entry, LineError, normal_path, short_name};
use super::grid::Grid;
use super::layout;
use super::report::Reason;
use super::sections::Sections;
use super::setting::Setting;
use super::system::System;

const GRID_SECTION: &str = "iriscore.netobjectgridfilterconfig";

/// One of the grids. The default is the one that a `Spatial` class has unless it names another.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct GridId(usize);

#[derive(Clone)]
pub(super) struct Filter {
    pub(super) reach: Setting<Reach>,
    /// The grids that it stands for. It has several if it was defined several times.
    pub(super) grids: Vec<GridId>,
}

pub(super) struct Filters {
    defined: HashMap<String, Filter>,
    /// Each grid, with its name in the config.
    grids: Vec<(String, Grid)>,
}

impl Filters {
    pub(super) fn read(
        sections: &Sections,
        system: System,
        account: &mut Account,
    ) -> Result<Self, LineError> {
        let base = sections.get(GRID_SECTION);
        let mut grids = vec![("Grid".to_owned(), Grid::read(base, system, account)?)];
        let mut grid_of_section = HashMap::from([(GRID_SECTION.to_owned(), GridId::default())]);
        let mut defined = HashMap::<_, Filter>::new();

        for line in
            sections.get("IrisCore.NetObjectFilterDefinitions").list("NetObjectFilterDefinitions")
        {
            let fields = line.fields()?;
            let name = line.required(&fields, "FilterName")?;
            let class = line.required(&fields, "ClassName")?;
            let config = fields.get("ConfigClassName");
            account.unless_carried(line, "no class in the files has these filters");
            let reach = reach_of_class(class).unwrap_or_else(|| {
                let why =
                    "write these filters of the game's own: until then, their classes are Manual";
                account.remark(line, Reason::to_do(why));
                Reach::Manual
            });
            let reach = Setting::new(reach, name).because_of(class).because(config);
            let mut filter = Filter { reach, grids: Vec::new() };

            if *filter.reach.peek() == Reach::Spatial {
                let path =
                    config.map(Entry::class_path).filter(|path| !sections.get(path).is_empty());
                let path = path.unwrap_or(GRID_SECTION);
                let id = *grid_of_section.entry(normal_path(path)).or_insert(GridId(grids.len()));
                if id.0 == grids.len() {
                    let grid = Grid::read(&sections.get(path).over(base), system, account)?;
                    grids.push((format!("Grid of {path}"), grid));
                }
                filter.grids.push(id);
            }
            if let Some(earlier) = defined.remove(&name.name()) {
                filter.reach = account.lesser(earlier.reach, filter.reach, SHOWS_LESS);
                filter.grids.extend(earlier.grids);
            }
            defined.insert(name.name(), filter);
        }
        Ok(Self { defined, grids })
    }

    /// The filter that an entry names. One that is not known admits nothing.
    pub(super) fn named_by(&self, entry: &Entry) -> Filter {
        let built_in = |reach, grids| Filter { reach: Setting::assumed(reach), grids };
        let name = entry.name();
        let filter = match (self.defined.get(&name), &*name) {
            _ if entry.is_none() => built_in(Reach::Always, Vec::new()),
            (Some(filter), _) => filter.clone(),
            (None, "spatial") => built_in(Reach::Spatial, vec![GridId::default()]),
            (None, "nop") => built_in(Reach::Always, Vec::new()),
            (None, _) => built_in(Reach::Manual, Vec::new()),
        };
        Filter { reach: filter.reach.because_of(entry), ..filter }
    }

    pub(super) fn grid(&self, id: GridId) -> &Grid {
        &self.grids[id.0].1
    }

    pub(super) fn grid_name(&self, id: GridId) -> String {
        self.grids[id.0].0.clone()
    }

    /// The `filters` of the `iris` section.
    pub(super) fn to_config(&self) -> Named<ComponentConfig> {
        let is_built_in =
            |name: &str, grid: &Grid| name == "Grid" && grid.settings == GridSettings::default();
        let grids = self.grids.iter().filter(|(name, grid)| !is_built_in(name, grid));
        grids
            .map(|(name, grid)| (name, layout::component("Grid", layout::inline(&grid.settings))))
            .collect()
    }
}

fn reach_of_class(class: &Entry) -> Option<Reach> {
    match &*short_name(class.class_path()).to_lowercase() {
        "nopnetobjectfilter" => Some(Reach::Always),
        "filteroutnetobjectfilter" | "netobjectconnectionfilter" => Some(Reach::Manual),
        "netobjectgridfilter"
        | "netobjectgridworldlocfilter"
        | "netobjectgridworldlocstatefilter" => Some(Reach::Spatial),
        _ => None,
    }
}
