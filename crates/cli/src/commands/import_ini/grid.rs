//! The section of one of Iris's grid filters.

use relevancy::iris::{GridMode, GridSettings};

use super::account::Account;
use super::entry::{Entry, LineError, Table};
use super::profiles::{ByProfile, Profile};
use super::setting::{Setting, flag};
use super::system::{NOT_IN_USE, System};

/// Unreal's defaults, for what the files leave out.
pub(super) const CULL_DISTANCE: f32 = 15_000.0;
const CELL_SIZE: f32 = 20_000.0;
const FRAMES_BEFORE_CULLING: u32 = 4;

pub(super) struct Grid {
    pub(super) settings: GridSettings,
    distances: ByProfile<f32>,
    frames: ByProfile<u32>,
}

impl Grid {
    pub(super) fn read(
        section: &Table,
        system: System,
        account: &mut Account,
    ) -> Result<Self, LineError> {
        let settings = read_cells(section, system, account)?;
        let profiles = Profile::read_all(section.list("FilterProfiles"), account)?;

        let mut distance = Setting::assumed(CULL_DISTANCE);
        if let Some(written) = account.positive(section.get("DefaultCullDistance"))? {
            let why = "this is only for objects with no cull distance, and an actor's is 15000 unless its class sets one";
            distance = account.lesser(distance, written, why);
        }
        let distances = ByProfile::read(distance, &profiles, account, |fields, account| {
            account.positive(fields.get("CullDistance"))
        })?;

        let frames = account.count(section.get("DefaultFrameCountBeforeCulling"), 0..=u16::MAX)?;
        let frames = frames.unwrap_or(Setting::assumed(FRAMES_BEFORE_CULLING));
        let frames = ByProfile::read(frames, &profiles, account, |fields, account| {
            account.count(fields.get("FrameCountBeforeCulling"), 0..=u16::MAX)
        })?;
        if settings.mode == GridMode::Cells {
            frames.pass_over(account, "these apply only with bUseExactCullDistance=true");
        }
        Ok(Self { settings, distances, frames })
    }

    pub(super) fn defines(&self, profile: &Entry) -> bool {
        self.distances.defines(profile)
    }

    pub(super) fn cull_distance(
        &self,
        profile: Option<&Entry>,
        account: &mut Account,
    ) -> Setting<f32> {
        let most = Setting::assumed(self.settings.max_cull_distance.unwrap_or(f32::INFINITY));
        account.lesser(self.distances.get(profile), most, "MaxCullDistance is lower")
    }

    /// The ticks for which the grid itself keeps an object that has gone out of range.
    pub(super) fn linger(&self, profile: Option<&Entry>) -> Setting<u32> {
        if self.settings.mode == GridMode::Cells {
            return Setting::assumed(0);
        }
        // Unreal counts the last frame in range too.
        self.frames.get(profile).map(|frames| frames.saturating_sub(1))
    }
}

fn read_cells(
    section: &Table,
    system: System,
    account: &mut Account,
) -> Result<GridSettings, LineError> {
    let mut grid = GridSettings::default();
    if let Some(is_exact) = flag(section.get("bUseExactCullDistance"))? {
        if system == System::Neither {
            account.pass_over(&is_exact, NOT_IN_USE);
        } else if !account.carry(&is_exact) {
            grid.mode = GridMode::Cells;
        }
    }
    let mut length =
        |key| account.positive(section.get(key)).map(|length| account.carry_some(length));
    let size = [length("CellSizeX")?, length("CellSizeY")?];
    grid.cell_size = (size != [None; 2]).then(|| size.map(|size| size.unwrap_or(CELL_SIZE)));
    grid.max_cull_distance = length("MaxCullDistance")?;
    let ticks = account.count(section.get("ViewPosRelevancyFrameCount"), 0..=1024)?;
    grid.view_cell_ticks = account.carry_some(ticks).unwrap_or(grid.view_cell_ticks);

    let corners: Vec<_> =
        ["MinPos", "MaxPos"].into_iter().filter_map(|key| section.get(key)).collect();
    for corner in &corners {
        account.unless_carried(corner, "MinPos and MaxPos make no box");
    }
    if let [low, high] =
        corners.iter().copied().map(ground_point).collect::<Result<Vec<_>, _>>()?[..]
        && low[0] < high[0]
        && low[1] < high[1]
    {
        grid.bounds = Some(account.carry(&Setting::assumed([low, high]).because(corners)));
    }
    Ok(grid)
}

fn ground_point(vector: &Entry) -> Result<[f32; 2], LineError> {
    let fields = vector.fields()?;
    let axis = |key| vector.required(&fields, key)?.number();
    Ok([axis("X")?, axis("Y")?])
}
