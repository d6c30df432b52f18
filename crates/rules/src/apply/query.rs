//! Answers the queries of guards and replacements, as the bits of one lane.

use lapidary_ir::eval::{self, Format};
use lapidary_ir::{Class, Module, Value};

use super::Host;
use crate::{FloatFacts, IntFacts, Kind, Query};

/// About one lane of a constant of kind `of`.
#[inline]
pub(super) fn about_constant(query: Query, lane: u64, of: Kind) -> Option<u64> {
    let (format, is_float) = (Format::ieee(of.bits()), of.class() == Class::Float);
    Some(match query {
        Query::Once => return None,
        Query::Width => of.bits().into(),
        Query::Pow2 if is_float => (lane & eval::mask(format.fraction_bits()) == 0
            && format.decode(lane).is_normal())
        .into(),
        Query::Pow2 => lane.is_power_of_two().into(),
        _ if is_float => of_float(query, FloatFacts::exactly(format.decode(lane)), format),
        _ => of_int(query, IntFacts::exactly(lane, of.bits())),
    })
}

/// About every lane of a value that is no constant.
#[inline]
pub(super) fn about_value(
    query: Query,
    host: &mut dyn Host,
    module: &Module,
    value: Value,
    of: Kind,
) -> Option<u64> {
    Some(match query {
        Query::Once | Query::Pow2 => return None,
        Query::Width => of.bits().into(),
        _ if of.class() == Class::Float => {
            of_float(query, host.float_facts(module, value), Format::ieee(of.bits()))
        }
        _ => of_int(query, host.int_facts(module, value)),
    })
}

#[inline]
fn of_int(query: Query, facts: IntFacts) -> u64 {
    match query {
        Query::Ones => facts.ones,
        Query::Zeros => facts.zeros,
        Query::ULow => facts.unsigned.0,
        Query::UHigh => facts.unsigned.1,
        Query::SLow => facts.signed.0 as u64,
        _ => facts.signed.1 as u64,
    }
}

#[inline]
fn of_float(query: Query, facts: FloatFacts, format: Format) -> u64 {
    match query {
        Query::FLow => format.encode(facts.low),
        Query::FHigh => format.encode(facts.high),
        Query::Number => (!facts.nan).into(),
        Query::Finite => facts.is_finite().into(),
        _ => facts.whole.into(),
    }
}
