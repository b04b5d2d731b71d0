//! Iris's grid and hysteresis, which give a class its cull distance and its linger.

use std::collections::HashMap;

use relevancy::iris::{GridMode, GridSettings};

use super::entry::{Entry, Remark, Table};
use super::ini::Ini;
use super::report::{Report, required};

/// Unreal's defaults, for what the files leave out.
pub(super) const CULL_DISTANCE: f32 = 15_000.0;
const CELL_SIZE: f32 = 20_000.0;
const FRAMES_BEFORE_CULLING: u32 = 4;

#[derive(Clone, Copy, Default)]
struct GridProfile {
    cull_distance: Option<f32>,
    frames: Option<u32>,
}

#[derive(Default)]
pub(super) struct Ranges {
    pub(super) grid: GridSettings,
    /// The throttle, and its line.
    pub(super) throttle: Option<(u32, Entry)>,
    /// The lines that matter only through a `Spatial` class.
    pub(super) class_defaults: Vec<Entry>,
    default: GridProfile,
    profiles: HashMap<String, GridProfile>,
    hysteresis_off: bool,
    default_hysteresis: u32,
    hysteresis_by_profile: HashMap<String, u32>,
    /// The name and the line of each profile that no class has used yet.
    unused: Vec<(String, Entry)>,
}

/// What one class gets.
pub(super) struct Range {
    pub(super) cull_distance: f32,
    pub(super) linger: u32,
    pub(super) has_hysteresis: bool,
}

impl Ranges {
    pub(super) fn read(ini: &mut Ini, report: &mut Report) -> Result<Self, Remark> {
        let mut ranges = Self::default();
        let mut section = ini.take("IrisCore.NetObjectGridFilterConfig");
        ranges.read_cells(&mut section, report)?;
        ranges.read_profiles(&mut section, report)?;
        report.add_unread(section.into_rest());

        let mut section = ini.take("IrisCore.ReplicationFilteringConfig");
        ranges.read_hysteresis(&mut section, report)?;
        report.add_unread(section.into_rest());
        Ok(ranges)
    }

    fn read_cells(&mut self, section: &mut Table, report: &mut Report) -> Result<(), Remark> {
        let grid = &mut self.grid;
        if section.take_flag("bUseExactCullDistance")? == Some(false) {
            grid.mode = GridMode::Cells;
        }
        let size =
            [report.length(section.take("CellSizeX"))?, report.length(section.take("CellSizeY"))?];
        grid.cell_size = (size != [None; 2]).then(|| size.map(|size| size.unwrap_or(CELL_SIZE)));
        grid.max_cull_distance = report.length(section.take("MaxCullDistance"))?;
        let ticks = report.count(section.take("ViewPosRelevancyFrameCount"), 0..=1024)?;
        grid.view_cell_ticks = ticks.unwrap_or(grid.view_cell_ticks);

        let corners: Vec<_> =
            ["MinPos", "MaxPos"].into_iter().filter_map(|key| section.take(key)).collect();
        match corners.iter().map(ground_point).collect::<Result<Vec<_>, _>>()?[..] {
            [low, high] if low[0] < high[0] && low[1] < high[1] => grid.bounds = Some([low, high]),
            _ => {
                for corner in &corners {
                    report.add(corner, "MinPos and MaxPos make no box");
                }
            }
        }
        Ok(())
    }

    fn class_default(&mut self, section: &mut Table, key: &str) -> Option<Entry> {
        let entry = section.take(key)?;
        self.class_defaults.push(entry.clone());
        Some(entry)
    }

    fn read_profiles(&mut self, section: &mut Table, report: &mut Report) -> Result<(), Remark> {
        self.default.cull_distance =
            report.length(self.class_default(section, "DefaultCullDistance"))?;
        let frames = self.class_default(section, "DefaultFrameCountBeforeCulling");
        self.default.frames = report.count(frames, 0..=u16::MAX)?;
        let profiles =
            report.each_struct(section.take_all("FilterProfiles"), |entry, fields, report| {
                let name = match fields.take("ProfileName") {
                    Some(name) => name,
                    None => required(entry, fields, "FilterProfileName")?,
                };
                self.unused.push((name.name(), entry.clone()));
                let cull_distance = report.length(fields.take("CullDistance"))?;
                let frames = report.count(fields.take("FrameCountBeforeCulling"), 0..=u16::MAX)?;
                Ok((name.name(), GridProfile { cull_distance, frames }))
            })?;
        self.profiles.extend(profiles);
        Ok(())
    }

    fn read_hysteresis(&mut self, section: &mut Table, report: &mut Report) -> Result<(), Remark> {
        self.hysteresis_off = section.take_flag("bEnableObjectScopeHysteresis")? == Some(false);
        let frames = self.class_default(section, "DefaultHysteresisFrameCount");
        self.default_hysteresis = report.count(frames, 0..=u16::MAX)?.unwrap_or(0);
        let throttle = section.take("HysteresisUpdateConnectionThrottling");
        self.throttle = report.count(throttle.clone(), 1..=128)?.zip(throttle);
        let profiles = report.each_struct(
            section.take_all("HysteresisProfiles"),
            |entry, fields, report| {
                let name = required(entry, fields, "FilterProfileName")?.name();
                self.unused.push((name.clone(), entry.clone()));
                Ok((
                    name,
                    report.count(fields.take("HysteresisFrameCount"), 0..=u16::MAX)?.unwrap_or(0),
                ))
            },
        )?;
        self.hysteresis_by_profile.extend(profiles);
        Ok(())
    }

    /// The range of a class with a profile, or with none.
    pub(super) fn of(&mut self, profile: Option<&Entry>, report: &mut Report) -> Range {
        let name = profile.map(Entry::name).unwrap_or_default();
        self.unused.retain(|(unused, _)| *unused != name);
        let own = self.profiles.get(&name);
        let hysteresis = self.hysteresis_by_profile.get(&name);
        if let Some(profile) = profile.filter(|_| own.is_none() && hysteresis.is_none()) {
            report.add(
                profile,
                "the files do not define this profile, so the class has the defaults",
            );
        }
        let own = own.copied().unwrap_or_default();
        let distance = own.cull_distance.or(self.default.cull_distance).unwrap_or(CULL_DISTANCE);
        let frames = own.frames.or(self.default.frames).unwrap_or(FRAMES_BEFORE_CULLING);
        let hysteresis =
            if self.hysteresis_off { 0 } else { *hysteresis.unwrap_or(&self.default_hysteresis) };
        Range {
            cull_distance: distance.min(self.grid.max_cull_distance.unwrap_or(f32::INFINITY)),
            linger: frames.saturating_sub(1) + hysteresis,
            has_hysteresis: hysteresis > 0,
        }
    }

    pub(super) fn unused_profiles(&self) -> impl Iterator<Item = &Entry> {
        self.unused.iter().map(|(_, entry)| entry)
    }
}

fn ground_point(vector: &Entry) -> Result<[f32; 2], Remark> {
    let mut fields = vector.fields()?;
    let mut axis = |key| required(vector, &mut fields, key)?.number();
    Ok([axis("X")?, axis("Y")?])
}
