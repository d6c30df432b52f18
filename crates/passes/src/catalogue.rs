//! Every pass that a caller can name.

use lapidary_ir::Module;
use lapidary_options::Options;
use lapidary_pass::{Error, Pass, Role, Runner};

use crate::{optimise, optimise_size};

/// The optimisations, then the effects, then the lowerings.
pub fn all() -> impl Iterator<Item = &'static Pass> {
    static OWN: &[&Pass] =
        &[&optimise::PASS, &optimise_size::PASS, &lapidary_specialise::constants::PASS];
    let lists = [
        lapidary_opt::PASSES,
        OWN,
        lapidary_hlsl::PASSES,
        lapidary_compat_passes::PASSES,
        lapidary_lower::PASSES,
    ];
    lists.into_iter().flatten().copied()
}

/// The pass of this name.
pub fn named(name: &str) -> Result<&'static Pass, Error> {
    all().find(|pass| pass.name == name).ok_or_else(|| Error::UnknownPass(name.into()))
}

/// The pass and the argument of an item in a list of passes: `name` or `name=argument`.
pub fn parse(item: &str) -> Result<(&'static Pass, &str), Error> {
    let (name, argument) = item.split_once('=').unwrap_or((item, ""));
    Err(Error::Refused(match named(name)? {
        pass if pass.role == Role::Lowering => {
            format!(
                "`{name}` is a lowering, and those run in a fixed order: ask for it with --lower"
            )
        }
        pass if name == item || pass.takes_argument => return Ok((pass, argument)),
        _ => format!("`{name}` takes no argument"),
    }))
}

/// Refuses an item of a list of passes that no module could make good.
pub fn check_item(item: &str) -> Result<(), Error> {
    let (pass, argument) = parse(item)?;
    if pass.takes_argument {
        let (mut empty, options) = (Module::default(), Options::default());
        Runner::new(&empty, &options, None).run_pass(&mut empty, pass, argument)?;
    }
    Ok(())
}
