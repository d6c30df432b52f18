//! The configurations in which one program is optimised.

use std::fmt::Write;

use lapidary_analysis::layout::Packing;
use lapidary_options::lower::{Bounds, Lowerings, Modifiers, Scratch, SourceMods};
use lapidary_options::{Floats, Inline, Level, Options};

use crate::dice::Dice;

/// The options of one run, and what is done around it.
pub struct Configuration {
    pub options: Options,
    /// Whether the passes get the program as the reader shapes it, rather than as it was built.
    pub reads_first: bool,
    /// After what share of its rewrites to stop, in percent.
    pub stop: Option<u32>,
}

impl Configuration {
    /// `-O`, `-Os`, `--inline=all`, one at random, and one with lowerings.
    pub fn all(seed: u64) -> [Self; 5] {
        let mut dice = Dice::new(!seed);
        let mut configuration = |level, inline| {
            let mut options = Options::default();
            (options.level, options.inline, options.verify) = (level, inline, true);
            options.floats =
                dice.pick(&[Floats::Exact, Floats::Default, Floats::Default, Floats::Fast]);
            Self { options, reads_first: dice.percent(50), stop: None }
        };
        let mut configurations = [
            configuration(Level::Speed, Inline::Auto),
            configuration(Level::Size, Inline::Auto),
            configuration(Level::Speed, Inline::All),
            configuration(Level::Speed, Inline::Auto),
            configuration(Level::Speed, Inline::Auto),
        ];
        configurations[3].vary(&mut dice);
        configurations[4].lower(&mut dice, seed);
        configurations
    }

    fn lower(&mut self, dice: &mut Dice, seed: u64) {
        let (options, chance) = (&mut self.options, dice.pick(&[15, 50, 100]));
        options.level = dice.pick(&[Level::None, Level::Speed, Level::Speed]);
        let lower = &mut options.lower;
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
        if let Some(options) = &mut lower.narrow_types {
            [options.int8, options.int16, options.float16, options.packing_truncates] =
                [80, 70, 70, 50].map(|chance| dice.percent(chance));
            // To the interpreter a word is undefined if any of its bytes is, or is raced for.
            options.accesses = false;
        }
        if let Some(options) = &mut lower.scalarize {
            options.max_width = dice.pick(&[1, 1, 2, 3]);
        }
        if let Some(options) = &mut lower.late_rules {
            options.bit_fields = seed.is_multiple_of(2);
        }
        // A definition need not round as the interpreter does.
        if options.floats == Floats::Exact
            && (lower.late_rules.is_some() || lower.scalarize.is_some())
        {
            options.floats = Floats::Default;
        }
    }

    fn vary(&mut self, dice: &mut Dice) {
        let passes = |dice: &mut Dice, most| {
            // An effect may change what the program computes, or how it is bound.
            let pure: Vec<_> = lapidary_passes::all()
                .filter(|pass| pass.role == lapidary_passes::Role::Optimisation)
                .collect();
            (0..=dice.below(most)).map(|_| dice.pick(&pure).name.into()).collect()
        };
        let options = &mut self.options;
        match dice.below(4) {
            0 => options.disabled = passes(dice, 2),
            1 => options.level = dice.pick(&[Level::Speed, Level::Size]),
            _ => options.passes = Some(passes(dice, 8)),
        }
        options.inline = dice.pick(&[Inline::Auto, Inline::All, Inline::None]);
        options.preserve_bindings = dice.percent(20);
        options.drop_unused_members = dice.percent(50);
        options.preserve_interface = dice.percent(20);
        options.preserve_spec_constants = dice.percent(20);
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

/// The options as the first line of a file test gives them.
pub fn flags_of(options: &Options) -> String {
    let mut line = match (&options.passes, options.level) {
        (Some(passes), Level::Size) => passes.join(",") + " -Os",
        (Some(passes), _) => passes.join(","),
        (None, Level::Size) => "-Os".into(),
        (None, Level::None) => "-O0".into(),
        (None, _) => "-O".into(),
    };
    let flags = [
        (options.inline == Inline::All, " --inline=all"),
        (options.inline == Inline::None, " --inline=none"),
        (options.floats == Floats::Exact, " --exact"),
        (options.floats == Floats::Fast, " --fast-math"),
        (options.preserve_bindings, " --preserve-bindings"),
        (options.drop_unused_members, " --drop-unused-members"),
        (options.preserve_interface, " --preserve-interface"),
        (options.preserve_spec_constants, " --preserve-spec-constants"),
    ];
    line.extend(flags.into_iter().filter_map(|(given, flag)| given.then_some(flag)));
    options.disabled.iter().for_each(|pass| _ = write!(line, " --disable={pass}"));
    options.lower.enabled().for_each(|name| _ = write!(line, " --lower={name}"));
    options.fuel.into_iter().for_each(|fuel| _ = write!(line, " --fuel={fuel}"));
    line
}
