//! Iris's scope hysteresis, which keeps an object after its filter has dropped it.

use super::account::Account;
use super::entry::{Entry, LineError};
use super::profiles::{ByProfile, Profile};
use super::sections::Sections;
use super::setting::{Setting, flag};

pub(super) struct Hysteresis {
    is_enabled: Setting<bool>,
    frames: ByProfile<u32>,
    pub(super) throttle: Option<Setting<u32>>,
}

impl Hysteresis {
    pub(super) fn read(sections: &Sections, account: &mut Account) -> Result<Self, LineError> {
        let section = sections.get("IrisCore.ReplicationFilteringConfig");
        let is_enabled = flag(section.get("bEnableObjectScopeHysteresis"))?;
        let is_enabled = is_enabled.unwrap_or(Setting::assumed(true));
        account.pass_over(&is_enabled, "the files give no Spatial class a hysteresis frame count");

        let default = account.count(section.get("DefaultHysteresisFrameCount"), 0..=u16::MAX)?;
        let default = default.unwrap_or(Setting::assumed(0));
        let profiles = Profile::read_all(section.list("HysteresisProfiles"), account)?;
        let frames = ByProfile::read(default, &profiles, account, |fields, account| {
            // A profile without a count has none. It does not fall back on the default.
            let frames = account.count(fields.get("HysteresisFrameCount"), 0..=u16::MAX)?;
            Ok(frames.or(Some(Setting::assumed(0))))
        })?;
        if !is_enabled.peek() {
            frames.pass_over(account, "hysteresis is switched off");
        }
        let throttle =
            account.count(section.get("HysteresisUpdateConnectionThrottling"), 1..=128)?;
        Ok(Self { is_enabled, frames, throttle })
    }

    pub(super) fn defines(&self, profile: &Entry) -> bool {
        self.frames.defines(profile)
    }

    pub(super) fn linger(&self, profile: Option<&Entry>) -> Setting<u32> {
        let frames = self.frames.get(profile);
        match (self.is_enabled.peek(), frames.peek()) {
            (true, 0) => frames,
            (true, _) => frames.because(self.is_enabled.sources()),
            (false, _) => self.is_enabled.clone().map(|_| 0),
        }
    }
}
