//! What a shader's version, stage and extensions let it use.

use super::tables::{self, EXTENSIONS, MACROS};
use crate::preprocess::{Behaviour, Profile, Version};
use crate::target::{Api, Stage};

pub struct Features {
    pub version: Version,
    pub stage: Stage,
    pub api: Api,
    /// The extensions that are on, without `GL_`.
    enabled: Vec<&'static str>,
}

/// The value of a macro that Vulkan or an extension defines, for [`Environment`](crate::Environment).
pub fn predefined(name: &str, version: Version, api: Api) -> Option<u32> {
    let features = Features::new(version, Stage::Vertex, api);
    match name.strip_prefix("GL_") {
        Some("SPIRV") => (api == Api::OpenGl).then_some(100),
        Some(name) => {
            let condition = tables::find(EXTENSIONS, name).first()?.condition;
            let is_usual =
                features.allows(condition) && !(features.is_es() && condition.is_empty());
            let is_exception =
                tables::find(MACROS, name).iter().any(|it| features.allows(it.condition));
            (is_usual != is_exception).then_some(1)
        }
        None => (name == "VULKAN" && api != Api::OpenGl).then_some(100),
    }
}

impl Features {
    pub fn new(version: Version, stage: Stage, api: Api) -> Self {
        Self { version, stage, api, enabled: Vec::new() }
    }

    pub fn is_es(&self) -> bool {
        self.version.profile == Profile::Es
    }

    /// Obeys `#extension`. `prerequisites.rs` reports one that is not supported.
    pub fn set(&mut self, name: &str, behaviour: Behaviour) {
        let rows = tables::find(EXTENSIONS, name.strip_prefix("GL_").unwrap_or_default());
        match (rows.first(), behaviour) {
            (_, Behaviour::Disable) if name == "all" => self.enabled.clear(),
            (None, _) => {}
            // One of another profile gives nothing.
            (Some(row), _) if !self.allows(row.condition) => {}
            (Some(row), _) => {
                let names = || row.text.split_whitespace().chain([row.name]);
                self.enabled.retain(|&old| names().all(|name| name != old));
                self.enabled.extend(names().filter(|_| behaviour != Behaviour::Disable));
            }
        }
    }

    /// Whether a condition holds. Its words are a desktop version such as `400`, a version of GLSL ES
    /// such as `es310`, extensions without `GL_`, and stages such as `+frag`. The shader must have one
    /// of the versions or extensions, if any are given, and be of one of the stages, if any are.
    /// `<420` is any desktop version before that one.
    /// `&` joins conditions that must all hold, and `vulkan`, `relaxed` and `opengl` count as extensions.
    pub fn allows(&self, condition: &str) -> bool {
        condition.split('&').all(|part| self.allows_part(part))
    }

    fn allows_part(&self, condition: &str) -> bool {
        let (stages, others) = (|| words(condition, true), || words(condition, false));
        (stages().next().is_none() || stages().any(|it| it[1..] == *self.stage.extension()))
            && (others().next().is_none() || others().any(|word| self.has(word)))
    }

    /// Whether the shader has one version or extension.
    pub fn has(&self, word: &str) -> bool {
        if let Some(number) = word.strip_prefix('<') {
            return !self.is_es() && !self.has(number);
        }
        let (number, is_es) =
            word.strip_prefix("es").map_or((word, false), |number| (number, true));
        match number.parse::<u32>() {
            Ok(number) => is_es == self.is_es() && self.version.number >= number,
            Err(_) => match word {
                "vulkan" => self.api != Api::OpenGl,
                "relaxed" => self.api == Api::RelaxedVulkan,
                "opengl" => self.api == Api::OpenGl,
                _ => self.enabled.contains(&word),
            },
        }
    }

    /// What it would take for a condition to hold that does not.
    pub fn explain(&self, condition: &str) -> String {
        let condition =
            condition.split('&').find(|part| !self.allows_part(part)).unwrap_or_default();
        let stages = Vec::from_iter(words(condition, true));
        if !self.allows(&stages.join(" ")) {
            return format!("exists only in these stages: {}", stages.join(", ").replace('+', ""));
        }
        let way = |word: &str| match (word.strip_prefix("es"), word.parse::<u32>()) {
            _ if word.starts_with('<') => {
                (!self.is_es()).then(|| format!("a `#version` below {}", &word[1..]))
            }
            (Some(number), _) => self.is_es().then(|| format!("`#version {number} es`")),
            (_, Ok(number)) => (!self.is_es()).then(|| format!("`#version {number}`")),
            _ => tables::find(EXTENSIONS, word)
                .iter()
                .find(|row| self.allows(row.condition))
                .map(|_| format!("`#extension GL_{word} : enable`")),
        };
        match Vec::from_iter(words(condition, false).filter_map(way).take(2)) {
            _ if words(condition, false).any(|it| it == "vulkan") => {
                "exists only for Vulkan".into()
            }
            _ if words(condition, false).any(|it| it == "opengl") => {
                "exists only for OpenGL".into()
            }
            ways if ways.is_empty() => format!(
                "does not exist in {}",
                if self.is_es() { "GLSL ES" } else { "desktop GLSL" }
            ),
            ways => format!("needs {}", ways.join(" or ")),
        }
    }
}

fn words(condition: &str, are_stages: bool) -> impl Iterator<Item = &str> {
    condition.split_ascii_whitespace().filter(move |word| word.starts_with('+') == are_stages)
}
