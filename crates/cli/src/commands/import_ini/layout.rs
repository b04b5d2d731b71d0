//! Sections laid out for where they stand in the file, which people go on to edit.

use relevancy::Section;
use relevancy::iris::ComponentConfig;
use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use serde::Serialize;

/// The settings of a filter or a node, on one line.
pub(super) fn inline(settings: &impl Serialize) -> Section {
    laid_out(settings, 0)
}

/// A driver's section, with a line for each of its classes and nodes.
pub(super) fn block(section: &impl Serialize) -> Section {
    laid_out(section, 2)
}

/// A filter or a prioritizer.
pub(super) fn component(kind: &str, settings: Section) -> ComponentConfig {
    let mut component = ComponentConfig::default();
    component.kind = kind.to_owned();
    component.settings = settings;
    component
}

fn laid_out(value: &impl Serialize, depth: usize) -> Section {
    let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    let style = PrettyConfig::new().depth_limit(depth).new_line("\n");
    match options.to_string_pretty(value, style) {
        Ok(text) => Section::from_ron(&text.replace('\n', "\n    ")),
        Err(_) => Section::of(value),
    }
}
