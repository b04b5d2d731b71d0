//! `relevancy check`.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use relevancy::{Class, Config, IrisControl, Object, ObjectRef, Occluded, Replicator};

use crate::input::Driver;
use crate::stop::{Outcome, Stop};
use crate::table::{self, counted};
use crate::terminal::printable;

const EXAMPLES: &str = "\
Examples:
  relevancy check game.ron
  relevancy check game.ron --driver repgraph";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Check {
    /// A RON config
    config: PathBuf,
    /// Check it for this driver, in place of its own
    #[arg(long, ignore_case = true)]
    driver: Option<Driver>,
}

impl Check {
    pub(crate) fn run(self) -> Outcome {
        let mut config = Config::load(&self.config)?;
        config.driver = self.driver.map(Into::into).or(config.driver);
        // Room for the object that shows what the driver makes of each class.
        config.limits.objects = config.limits.objects.max(1);
        let mut net = Replicator::new(&config)?;

        let mut out = io::stdout().lock();
        writeln!(
            out,
            "{} is valid: driver {}, delivery {:?}, budget {}",
            printable(&self.config.display().to_string()),
            net.driver_name(),
            config.delivery,
            config.budget.map_or("none".to_owned(), |bytes| counted(bytes.into(), "byte")),
        )?;
        let classes: Vec<_> = net.world().classes().map(|(id, _)| id).collect();
        for id in classes {
            let sample = net.spawn(Object::new(id).at([0.0; 3])).map_err(Stop::new)?;
            let object = net.world().object(sample).map_err(Stop::new)?;
            writeln!(out, "\nclass {:?}", object.class().name)?;
            table::write(&mut out, &fields(object, net.profile_of(sample)), false)?;
            net.destroy(sample).map_err(Stop::new)?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// A field's value, which only the `iris` section can make other than the class's.
fn in_effect<T: PartialEq + Display>(actual: T, own: T) -> String {
    if actual == own {
        own.to_string()
    } else {
        format!("{actual} (the iris section replaces {own})")
    }
}

fn fields(object: ObjectRef<'_>, profile: Option<&str>) -> Vec<Vec<String>> {
    let class = object.class();
    let profile = profile.map(|name| ("iris profile", format!("{name:?}")));
    let extends = class.extends.iter().map(|parent| ("extends", format!("{parent:?}")));
    let own = [
        ("relevance", format!("{:?}", class.relevance)),
        ("cull_distance", in_effect(object.cull_distance(), class.cull_distance)),
        ("leave_margin", class.leave_margin.to_string()),
        ("linger", in_effect(object.linger(), class.linger)),
        ("period", class.period.to_string()),
        ("priority", class.priority.to_string()),
        ("mobility", format!("{:?}", class.mobility)),
        ("dormancy", format!("{:?}", class.dormancy)),
        ("on_leave", format!("{:?}", class.on_leave)),
        ("keep_for", class.keep_for.map_or("none".to_owned(), |ticks| ticks.to_string())),
        ("owner_sees", class.owner_sees.to_string()),
        ("multicast_opens", class.multicast_opens.to_string()),
        ("radius", class.radius.to_string()),
        ("ignore_height", class.ignore_height.to_string()),
        ("ignore_view_scale", class.ignore_view_scale.to_string()),
        ("own_range", class.own_range.to_string()),
        ("reveals_carrier", class.reveals_carrier.to_string()),
        ("linger_updates", class.linger_updates.to_string()),
        ("keep_when_forbidden", class.keep_when_forbidden.to_string()),
        ("cap_weight", class.cap_weight.to_string()),
        ("tiers", tiers(class)),
        ("occluded", class.occluded.map_or("no".to_owned(), body)),
    ];
    extends
        .chain(own)
        .chain(profile)
        .map(|(field, value)| vec![format!("  {field}"), value])
        .collect()
}

fn body(Occluded { radius, below, above, speed, climb, .. }: Occluded) -> String {
    format!("radius {radius}, below {below}, above {above}, speed {speed}, climb {climb}")
}

fn tiers(class: &Class) -> String {
    let each = class
        .tiers
        .iter()
        .map(|tier| format!("beyond {} with period {}", tier.beyond, tier.period));
    each.reduce(|all, next| format!("{all}, {next}")).unwrap_or_else(|| "none".to_owned())
}
