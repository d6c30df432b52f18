//! The ways in which one program is optimised.

use std::fmt::Write;

use lapidary_passes::lower::{Bounds, Lowerings, Modifiers, Packing, Scratch, SourceMods};
use lapidary_passes::{Floats, Inline, Level, PASSES, Settings};

use crate::dice::Dice;

/// One way.
pub struct Way {
    pub settings: Settings,
    /// Whether the passes get the program as the reader shapes it, rather than as it was built.
    pub reads_first: bool,
    /// After what share of its rewrites to stop, in percent.
    pub stop: Option<u32>,
}

impl Way {
    /// `-O`, `-Os`, `--inline=all`, one at random, and one with lowerings.
    pub fn all(seed: u64) -> [Self; 5] {
        let mut dice = Dice::new(!seed);
        let mut way = |level, inline| {
            let mut settings = Settings::default();
            (settings.level, settings.inline, settings.verify) = (level, inline, true);
            settings.floats =
                dice.pick(&[Floats::Exact, Floats::Default, Floats::Default, Floats::Fast]);
            Self { settings, reads_first: dice.percent(50), stop: None }
        };
        let mut ways = [
            way(Level::Speed, Inline::Auto),
            way(Level::Size, Inline::Auto),
            way(Level::Speed, Inline::All),
            way(Level::Speed, Inline::Auto),
            way(Level::Speed, Inline::Auto),
        ];
        ways[3].vary(&mut dice);
        ways[4].lower(&mut dice, seed);
        ways
    }

    fn lower(&mut self, dice: &mut Dice, seed: u64) {
        let (settings, chance) = (&mut self.settings, dice.pick(&[15, 50, 100]));
        settings.level = dice.pick(&[Level::None, Level::Speed, Level::Speed]);
        let lower = &mut settings.lower;
        for name in Lowerings::names().filter(|_| dice.percent(chance)) {
            lower.enable(name).expect("it is listed");
        }
        lower.buffer_views &= dice.percent(70);
        lower.source_mods = Some(source_mods(seed as u8));
        if let Some(options) = &mut lower.explicit_offsets {
            options.shared = Some(dice.pick(&[Packing::Std140, Packing::Std430, Packing::Scalar]));
        }
        if let Some(options) = &mut lower.dynamic_indexing {
            options.max_selects = dice.pick(&[0, 4, 32]);
            options.scratch = dice.pick(&[Scratch::Typed, Scratch::Words, Scratch::Registers]);
        }
        if let Some(options) = &mut lower.vectorize_access {
            (options.bounds, options.natural_alignment) = (Bounds::EachWord, dice.percent(30));
        }
        if let Some(options) = &mut lower.scalarize {
            options.max_width = dice.pick(&[1, 1, 2, 3]);
        }
        // A definition need not round as the interpreter does.
        if settings.floats == Floats::Exact
            && (lower.late_rules.is_some() || lower.scalarize.is_some())
        {
            settings.floats = Floats::Default;
        }
    }

    fn vary(&mut self, dice: &mut Dice) {
        let passes = |dice: &mut Dice, most| {
            // An effect may change what the program computes, or how it is bound.
            let pure: Vec<_> = PASSES.iter().filter(|pass| !pass.has_effect()).collect();
            (0..=dice.below(most)).map(|_| dice.pick(&pure).name.into()).collect()
        };
        let settings = &mut self.settings;
        match dice.below(4) {
            0 => settings.disabled = passes(dice, 2),
            1 => settings.level = dice.pick(&[Level::Speed, Level::Size]),
            _ => settings.passes = Some(passes(dice, 8)),
        }
        settings.inline = dice.pick(&[Inline::Auto, Inline::All, Inline::None]);
        settings.preserve_bindings = dice.percent(20);
        settings.drop_unused_members = dice.percent(50);
        settings.preserve_interface = dice.percent(20);
        settings.preserve_spec_constants = dice.percent(20);
        self.stop = dice.percent(60).then(|| dice.below(100));
    }
}

/// Each number stands for one combination of the options of `source-mods`.
pub fn source_mods(bits: u8) -> SourceMods {
    let mut options = SourceMods::default();
    options.modifiers = Modifiers::from_bits_truncate(bits);
    (options.abs_on_three_sources, options.wide) = (bits & 0x40 != 0, bits & 0x80 != 0);
    options
}

/// The settings as the first line of a file test gives them.
pub fn options(settings: &Settings) -> String {
    let mut line = match (&settings.passes, settings.level) {
        (Some(passes), Level::Size) => passes.join(",") + " -Os",
        (Some(passes), _) => passes.join(","),
        (None, Level::Size) => "-Os".into(),
        (None, Level::None) => "-O0".into(),
        (None, _) => "-O".into(),
    };
    let flags = [
        (settings.inline == Inline::All, " --inline=all"),
        (settings.inline == Inline::None, " --inline=none"),
        (settings.floats == Floats::Exact, " --exact"),
        (settings.floats == Floats::Fast, " --fast-math"),
        (settings.preserve_bindings, " --preserve-bindings"),
        (settings.drop_unused_members, " --drop-unused-members"),
        (settings.preserve_interface, " --preserve-interface"),
        (settings.preserve_spec_constants, " --preserve-spec-constants"),
    ];
    line.extend(flags.into_iter().filter_map(|(given, flag)| given.then_some(flag)));
    settings.disabled.iter().for_each(|pass| _ = write!(line, " --disable={pass}"));
    settings.lower.enabled().for_each(|name| _ = write!(line, " --lower={name}"));
    settings.fuel.into_iter().for_each(|fuel| _ = write!(line, " --fuel={fuel}"));
    line
}
