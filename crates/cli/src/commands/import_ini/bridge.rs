//! The filter and the prioritizer that Iris gives each class.

use std::collections::HashMap;

use super::classes::{Claim, Classes, Reach, short_name};
use super::entry::{Entry, Remark, Table};
use super::ini::Ini;
use super::report::{Report, required};

const GRID_CLASSES: [&str; 3] =
    ["netobjectgridfilter", "netobjectgridworldlocfilter", "netobjectgridworldlocstatefilter"];

/// What Iris does for a class that names no filter or no prioritizer.
pub(super) struct Bridge {
    /// Whether the files have any of these settings.
    pub(super) is_configured: bool,
    pub(super) default_reach: Reach,
    pub(super) default_prioritizer: Option<&'static str>,
}

impl Bridge {
    pub(super) fn read(
        ini: &mut Ini,
        classes: &mut Classes,
        report: &mut Report,
    ) -> Result<Self, Remark> {
        let filters = read_filters(ini, report)?;
        let prioritizers = read_prioritizers(ini, report)?;
        let mut section = ini.take("IrisCore.ObjectReplicationBridgeConfig");
        let is_configured = !section.is_empty();

        report.each_struct(section.take_all("FilterConfigs"), |entry, fields, report| {
            let class = classes.named_by(&required(entry, fields, "ClassName")?);
            class.profile = fields.take("FilterProfile").filter(|name| !is_none(&name.name()));
            if let Some(filter) = fields.take("DynamicFilterName") {
                let reach = reach_of(&filters, &filter);
                if reach == Reach::Manual {
                    report.add(entry, "the class is Manual: show it with groups or dependencies");
                }
                class.claims.push(Claim { reach, by_graph: false, entry: entry.clone() });
            }
            Ok(())
        })?;
        report.each_struct(section.take_all("PrioritizerConfigs"), |entry, fields, report| {
            let class = classes.named_by(&required(entry, fields, "ClassName")?);
            let name = required(entry, fields, "PrioritizerName")?.name();
            class.prioritizer = prioritizers.get(&name).copied().flatten();
            if class.prioritizer.is_none() {
                report
                    .add(entry, "there is no such prioritizer here, so the class has the default");
            }
            Ok(())
        })?;

        let mut default_reach = Reach::Spatial;
        if let Some(filter) = section.take("DefaultSpatialFilterName")
            && reach_of(&filters, &filter) != Reach::Spatial
        {
            default_reach = default_reach.min(reach_of(&filters, &filter));
            report.add(
                &filter,
                "it is not the grid, and the classes that you add are Spatial by default",
            );
        }
        report.add_unread(section.into_rest());
        let default_prioritizer = prioritizers["default"].filter(|&kind| kind != "Sphere");
        Ok(Self { is_configured, default_reach, default_prioritizer })
    }
}

fn is_none(name: &str) -> bool {
    matches!(name, "" | "none")
}

fn reach_of(filters: &HashMap<String, Reach>, filter: &Entry) -> Reach {
    match &*filter.name() {
        name if is_none(name) => Reach::Always,
        name => filters.get(name).copied().unwrap_or(match name {
            "spatial" => Reach::Spatial,
            "nop" => Reach::Always,
            _ => Reach::Manual,
        }),
    }
}

/// The name of the class that a definition gives, in lower case.
fn defined_class(entry: &Entry, fields: &mut Table) -> Result<String, Remark> {
    Ok(short_name(required(entry, fields, "ClassName")?.class_path()).to_lowercase())
}

fn read_filters(ini: &mut Ini, report: &mut Report) -> Result<HashMap<String, Reach>, Remark> {
    let mut section = ini.take("IrisCore.NetObjectFilterDefinitions");
    let mut filters = HashMap::<_, Reach>::new();
    report.each_struct(
        section.take_all("NetObjectFilterDefinitions"),
        |entry, fields, report| {
            let name = required(entry, fields, "FilterName")?;
            let class = defined_class(entry, fields)?;
            let has_own_section = fields.take("ConfigClassName").is_some_and(|config| {
                !short_name(config.class_path()).eq_ignore_ascii_case("NetObjectGridFilterConfig")
                    && ini.has_section(config.class_path())
            });
            let reach = match &*class {
                "nopnetobjectfilter" => Reach::Always,
                "filteroutnetobjectfilter" | "netobjectconnectionfilter" => Reach::Manual,
                grid if GRID_CLASSES.contains(&grid) && !has_own_section => Reach::Spatial,
                _ => {
                    report.add(
                        entry,
                        "its class or its config class is not known, so what uses it is Manual",
                    );
                    Reach::Manual
                }
            };
            filters
                .entry(name.name())
                .and_modify(|other| *other = reach.min(*other))
                .or_insert(reach);
            Ok(())
        },
    )?;
    report.add_unread(section.into_rest());
    Ok(filters)
}

/// The kind of each prioritizer, where there is one like it.
fn read_prioritizers(
    ini: &mut Ini,
    report: &mut Report,
) -> Result<HashMap<String, Option<&'static str>>, Remark> {
    let mut section = ini.take("IrisCore.NetObjectPrioritizerDefinitions");
    let list = section.take_all("NetObjectPrioritizerDefinitions");
    let defined = report.each_struct(list, |entry, fields, report| {
        // Taken only so that it is not reported as unread.
        fields.take("ConfigClassName");
        let kind = match &*defined_class(entry, fields)? {
            "spherenetobjectprioritizer" => Some("Sphere"),
            "spherewithownerboostnetobjectprioritizer" => Some("SphereWithOwnerBoost"),
            "fieldofviewnetobjectprioritizer" => Some("FieldOfView"),
            "netobjectcountlimiter" => Some("CountLimiter"),
            _ => None,
        };
        if kind.is_none() {
            report.add(entry, "its class is not known");
        }
        Ok((required(entry, fields, "PrioritizerName")?.name(), kind))
    })?;
    report.add_unread(section.into_rest());
    let built_in = [("default", "Sphere"), ("none", "Static")];
    Ok(built_in
        .map(|(name, kind)| (name.to_owned(), Some(kind)))
        .into_iter()
        .chain(defined)
        .collect())
}
