//! What a hull shader and its domain shader must agree on.
//!
//! Vulkan settles it when it links a pipeline. Direct3D wants it in each shader, and wants the hull
//! shader's output signatures and the domain shader's input signatures to be identical. Those are
//! therefore made from the control shader's declarations, before anything is optimised away.

use lapidary_analysis::addresses::root;
use lapidary_analysis::interface::{Interface, IoVariable, Slot};
use lapidary_backend::{Error, Optimiser};
use lapidary_edit::rewrite_body;
use lapidary_ir::grammar::{BuiltIn, Capability, ExecutionModel};
use lapidary_ir::{EntryPoint, Module, Op, Value};
use lapidary_options::{Level, Options};

use crate::signature::Element;
use crate::stage::Stage;
use crate::tessellation::{CONTROL_POINTS, Domain, Spacing, Tessellated, Tessellation};
use crate::{linkage, phases};

/// How many words the control points that a hull shader makes may have together (section 10.7).
pub const CONTROL_POINT_WORDS: u32 = 3968;

/// The patches that pass from a hull shader to a domain shader.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Patches {
    /// What the tessellator divides.
    pub domain: Domain,
    /// How many control points each has.
    pub points: u32,
    /// The signature of a control point.
    pub control_point: Vec<Element>,
    /// That of the patch constants.
    pub constants: Vec<Element>,
    /// What only a hull shader declares, if that is the shader at hand.
    pub hull: Option<Hull>,
}

/// The state that a hull shader has and a domain shader has not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hull {
    /// How many control points it takes.
    pub input_points: u32,
    /// How the tessellator divides an edge.
    pub spacing: Spacing,
    /// What it makes.
    pub output: Tessellated,
}

/// An entry point and its module.
#[derive(Clone, Copy)]
struct Shader<'a>(&'a Module, &'a EntryPoint);

impl Patches {
    /// Those of the entry point that `name` picks, if that is a tessellation shader. The other stage
    /// is taken from `other`, or else from the same module if that has just one.
    pub fn of(
        module: &Module,
        name: Option<&str>,
        other: Option<&Module>,
        given: Tessellation,
        options: &Options,
    ) -> Result<Option<Self>, Error> {
        use ExecutionModel as M;
        let Some(own) = Shader::only(module, |it| name.is_none_or(|name| it.name == name)) else {
            return Ok(None);
        };
        let (is_hull, model, partner) = match own.1.model {
            M::TessellationControl => (true, M::TessellationEvaluation, "evaluation"),
            M::TessellationEvaluation => (false, M::TessellationControl, "control"),
            _ => return Ok(None),
        };
        let found = Shader::only(other.unwrap_or(module), |it| it.model == model);
        if other.is_some() && found.is_none() {
            return Err(Error::Options(format!(
                "the other stage must have exactly one tessellation {partner} shader"
            )));
        }
        let mut modes = given;
        modes.lower_left |= options.opengl;
        for Shader(module, entry) in [own].into_iter().chain(found) {
            modes.add_declared(module, entry).map_err(|it| Error::Options(it.to_string()))?;
        }
        let taken = if is_hull { &mut modes.input_vertices } else { &mut modes.vertices };
        *taken = taken.or(own.declared_points());
        let (domain, points, hull) = complete(&modes, is_hull)
            .ok_or_else(|| missing(&modes, is_hull, found.is_none().then_some(partner)))?;
        let counts = [points].into_iter().chain(hull.map(|it| it.input_points));
        if counts.into_iter().any(|it| !(1..=CONTROL_POINTS).contains(&it)) {
            return Err(Error::lacks(format!(
                "patches of no vertices, or of more than {CONTROL_POINTS}"
            )));
        }

        let [control_point, constants] =
            found.filter(|_| !is_hull).unwrap_or(own).signatures(domain, options)?;
        let words: u32 = control_point.iter().map(|it| it.mask.count_ones()).sum();
        if points * words > CONTROL_POINT_WORDS {
            return Err(Error::lacks(format!(
                "more than {CONTROL_POINT_WORDS} words of control points"
            )));
        }
        Ok(Some(Self { domain, points, control_point, constants, hull }))
    }

    /// How many control points the shader at hand takes.
    pub fn input_points(&self) -> u32 {
        self.hull.map_or(self.points, |it| it.input_points)
    }

    /// Makes the size of a patch a constant, and splits a control shader.
    pub fn prepare(&self, module: &mut Module, optimiser: &mut Optimiser) -> Result<(), Error> {
        let is_size = |module: &Module, it: Value| {
            Slot::of(module, it) == Some(Slot::BuiltIn(BuiltIn::PatchVertices))
        };
        if self.hull.is_none() && !module.globals.iter().any(|&it| is_size(module, it)) {
            return Ok(());
        }
        // It describes the functions as they are now, and bytecode has no use for it.
        module.debug = None;
        to_slots(module, optimiser)?;
        let main = module.func(module.entry_points[0].function).expect("the module verifies");
        let size = module.int(self.input_points());
        rewrite_body::<Error>(module, main, |b, inst| {
            let is_word = b.module[inst].op == Op::Load && b.ty(inst) == b.ty(size);
            match is_word && is_size(b.module, root(b.module, b.module.operands(inst)[0])) {
                true => b.module.replace(inst, size),
                false => b.body.push(inst),
            }
            Ok(())
        })?;
        self.hull.map_or(Ok(()), |_| phases::split(module, self.points, optimiser))
    }
}

/// Refuses a stage that Direct3D lacks, and a tessellation shader whose patches were not found first.
pub fn check_stage(stage: ExecutionModel, patches: Option<&Patches>) -> Result<(), Error> {
    match matches!(Stage::of(stage)?, Stage::Hull | Stage::Domain) == patches.is_some() {
        true => Ok(()),
        false => Err(Error::Internal("the tessellation was not settled for this shader".into())),
    }
}

/// Without these capabilities, a block whose distances have initial values would stay whole.
fn to_slots(module: &mut Module, optimiser: &mut Optimiser) -> Result<(), Error> {
    module.header.capabilities.extend([Capability::ClipDistance, Capability::CullDistance]);
    optimiser.run(module, &["io-slots"])
}

fn complete(modes: &Tessellation, is_hull: bool) -> Option<(Domain, u32, Option<Hull>)> {
    let hull = || {
        Some(Hull {
            input_points: modes.input_vertices?,
            spacing: modes.spacing?,
            output: modes.output()?,
        })
    };
    Some((modes.domain?, modes.vertices?, if is_hull { Some(hull()?) } else { None }))
}

/// Says what is not known, and how to give it. `absent` names the other stage if that is not there.
fn missing(modes: &Tessellation, is_hull: bool, absent: Option<&str>) -> Error {
    let of_stages = [
        (modes.domain.is_none(), "the domain", "triangles"),
        (is_hull && modes.spacing.is_none(), "the spacing", "equal_spacing"),
        (is_hull && modes.output().is_none(), "the winding", "ccw"),
        (modes.vertices.is_none(), "the size of the control shader's patch", "vertices=3"),
    ];
    let of_pipeline = (
        is_hull && modes.input_vertices.is_none(),
        "the size of the patch that is drawn",
        "input_vertices=3",
    );
    let (what, examples): (Vec<_>, Vec<_>) =
        of_stages.into_iter().chain([of_pipeline]).filter(|it| it.0).map(|it| (it.1, it.2)).unzip();
    let (stage, what, examples) =
        (if is_hull { "hull" } else { "domain" }, what.join(", "), examples.join(","));
    let hint = absent.filter(|_| of_stages.iter().any(|it| it.0)).map(|partner| {
        let rest = if of_pipeline.0 { ", which has all but the last" } else { "" };
        format!(", or the {partner} shader as the other stage{rest}")
    });
    Error::Options(format!(
        "a {stage} shader must declare {what}: give tessellation modes such as `{examples}`{}",
        hint.unwrap_or_default()
    ))
}

impl<'a> Shader<'a> {
    fn only(module: &'a Module, is_it: impl Fn(&EntryPoint) -> bool) -> Option<Self> {
        let mut all = module.entry_points.iter().filter(|it| is_it(it));
        all.next().filter(|_| all.next().is_none()).map(|entry| Self(module, entry))
    }

    /// The length of its arrays of inputs, where that says something. HLSL gives them the size of
    /// the patch, and GLSL the greatest size that there is.
    fn declared_points(self) -> Option<u32> {
        let Self(module, entry) = self;
        let inputs = Interface::of(module, entry).inputs;
        let arrays = inputs.iter().filter(|it| it.is_arrayed);
        let longest =
            arrays.filter_map(|it| module.member_count(module.pointee(it.variable)?)).max();
        longest.filter(|&it| it < CONTROL_POINTS || module.header.is_from_dxc())
    }

    /// Those of a control point and of the patch constants, as it declares them.
    fn signatures(self, domain: Domain, asked: &Options) -> Result<[Vec<Element>; 2], Error> {
        let mut module = self.0.clone();
        module.entry_points = vec![self.1.clone()];
        let mut options = Options::default();
        (options.level, options.passes) = (Level::None, Some(vec!["inline-all".into()]));
        (options.spec, options.spec_data) = (asked.spec.clone(), asked.spec_data.clone());
        (options.freeze_spec_constants, options.ignore_unknown_spec) = (true, true);
        options.before_legalisation = asked.before_legalisation;
        to_slots(&mut module, &mut Optimiser::new(options))?;

        let Interface { inputs, outputs, stage, .. } =
            Interface::of(&module, &module.entry_points[0]);
        let side = if stage == ExecutionModel::TessellationControl { outputs } else { inputs };
        let passes = |it: &&IoVariable| it.is_arrayed || it.is_patch;
        let mut signatures = [vec![linkage::position().element], linkage::levels(domain)];
        for io in side.iter().filter(passes) {
            // What has no place is refused if it is still used once the shader is optimised.
            let places = linkage::places(&module, io, Some(domain)).into_iter().flatten().flatten();
            places
                .for_each(|it| linkage::add(&mut signatures[usize::from(io.is_patch)], it.element));
        }
        Ok(signatures)
    }
}
