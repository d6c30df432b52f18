//! The ways in which one program is optimised.

use std::fmt::Write;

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
    /// `-O`, `-Os`, `--inline=all`, and one at random.
    pub fn all(seed: u64) -> [Self; 4] {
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
        ];
        ways[3].vary(&mut dice);
        ways
    }

    fn vary(&mut self, dice: &mut Dice) {
        let passes = |dice: &mut Dice, most| {
            // Fixing a constant changes what the program computes for the value that it is given.
            let names = (0..=dice.below(most)).map(|_| dice.pick(PASSES).name);
            names.filter(|&name| name != "specialise").map(String::from).collect()
        };
        let settings = &mut self.settings;
        match dice.below(4) {
            0 => settings.disabled = passes(dice, 2),
            1 => settings.level = dice.pick(&[Level::Speed, Level::Size]),
            _ => settings.passes = Some(passes(dice, 8)),
        }
        settings.inline = dice.pick(&[Inline::Auto, Inline::All, Inline::None]);
        settings.preserve_bindings = dice.percent(20);
        settings.preserve_interface = dice.percent(20);
        settings.preserve_spec_constants = dice.percent(20);
        self.stop = dice.percent(60).then(|| dice.below(100));
    }
}

/// The settings as the first line of a file test gives them.
pub fn options(settings: &Settings) -> String {
    let mut line = match (&settings.passes, settings.level) {
        (Some(passes), Level::Size) => passes.join(",") + " -Os",
        (Some(passes), _) => passes.join(","),
        (None, Level::Size) => "-Os".into(),
        (None, _) => "-O".into(),
    };
    let flags = [
        (settings.inline == Inline::All, " --inline=all"),
        (settings.inline == Inline::None, " --inline=none"),
        (settings.floats == Floats::Exact, " --exact"),
        (settings.floats == Floats::Fast, " --fast-math"),
        (settings.preserve_bindings, " --preserve-bindings"),
        (settings.preserve_interface, " --preserve-interface"),
        (settings.preserve_spec_constants, " --preserve-spec-constants"),
    ];
    line.extend(flags.into_iter().filter_map(|(given, flag)| given.then_some(flag)));
    settings.disabled.iter().for_each(|pass| _ = write!(line, " --disable={pass}"));
    settings.fuel.into_iter().for_each(|fuel| _ = write!(line, " --fuel={fuel}"));
    line
}
