//! Functions that take images of any format.
//!
//! A parameter names no format, and in SPIR-V a format is part of the type. So such a function has an
//! instance for each list of formats that it is called with. The calls come after the function, so
//! one walk finds them and the next defines the instances.

use lapidary_ir::grammar::ImageFormat;

use super::calls::Argument;
use super::functions::Function;
use super::signatures::Passing;
use super::types::{Image, Ty};
use super::{Compiler, Result, fail};
use crate::limits;
use crate::source::Location;

/// Where a function is first declared, and the format of each of its parameters that holds images.
pub type Instance = (u32, Vec<u32>);

impl Compiler<'_, '_> {
    /// Whether two types are the same, but for a format: that is a qualifier in GLSL.
    pub fn is_same_but_for_format(&self, a: Ty, b: Ty) -> bool {
        match (a, b, self.s.types.as_array(a).zip(self.s.types.as_array(b))) {
            (Ty::Image(a), Ty::Image(b), _) => Image { format: b.format, ..a } == b,
            (.., Some((a, b))) => a.1 == b.1 && self.is_same_but_for_format(a.0, b.0),
            _ => a == b,
        }
    }

    fn format_of(&self, ty: Ty) -> Option<u32> {
        if let Ty::Image(image) = self.s.types.innermost(ty) { Some(image.format.0) } else { None }
    }

    /// Declares the instances of the function that has just been declared. They come right after it.
    pub fn declare_instances(&mut self, index: usize) {
        let place = self.s.functions[index].name.location.0;
        let wanted = self.s.assumed.instances.iter().filter(|it| it.0 == place);
        for (_, formats) in Vec::from_iter(wanted.cloned()) {
            let mut instance = Function { instances: 0, ..self.s.functions[index].clone() };
            let mut formats = formats.into_iter().map(ImageFormat);
            for parameter in &mut instance.parameters {
                if let Ty::Image(image) = self.s.types.innermost(parameter.ty) {
                    let format = formats.next().expect("each image has one");
                    let image = Ty::Image(Image { format, ..image });
                    parameter.ty = self.s.types.with_innermost(parameter.ty, image);
                }
            }
            instance.func = self.add_function(instance.name, &instance.parameters, instance.result);
            self.s.functions.push(instance);
            self.s.functions[index].instances += 1;
        }
    }

    /// The function or the instance that takes these arguments, unless only the next walk has it.
    pub fn instance_for(
        &mut self,
        index: usize,
        arguments: &[Argument],
        location: Location,
    ) -> Result<Option<usize>> {
        let function = &self.s.functions[index];
        let fits = |&index: &usize| {
            let mut pairs = self.s.functions[index].parameters.iter().zip(arguments);
            pairs.all(|(it, given)| it.passing != Passing::Address || it.ty == given.term.ty())
        };
        let instance = (index..=index + function.instances).find(fits);
        if instance == Some(index) {
            return Ok(instance);
        }
        let mut formats = Vec::new();
        for (parameter, argument) in function.parameters.iter().zip(arguments) {
            let (own, given) = (self.format_of(parameter.ty), self.format_of(argument.term.ty()));
            if own != given && own != Some(ImageFormat::Unknown.0) {
                return fail(argument.location, "this image has another format than the parameter");
            }
            formats.extend(given);
        }
        let (all, wanted) = (&mut self.s.found.instances, (function.name.location.0, formats));
        if all.len() == limits::INSTANCES && !all.contains(&wanted) {
            let message = format!(
                "functions may be called with {} lists of image formats in all",
                limits::INSTANCES
            );
            return fail(location, message);
        }
        all.insert(wanted);
        Ok(instance)
    }
}
