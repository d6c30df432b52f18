//! The built-in functions of ray tracing, and of task and mesh shaders.

use lapidary_ir::grammar::StorageClass;
use lapidary_ir::{Op, Value, Values};

use super::built_in_functions::Call;
use super::constants::Operand;
use super::qualifiers::Precision;
use super::signatures::Passing;
use super::types::Ty;
use super::varyings::PerVertex;
use super::{Compiler, Result, fail};

impl Compiler<'_, '_> {
    /// Replaces the constant argument of a call by the variable that has it for its location.
    pub fn pass_by_location(&mut self, kind: &str, call: &mut Call) -> Result {
        use StorageClass as S;
        let (class, qualifier) = match kind {
            "@payload" => (S::RayPayloadKHR, "rayPayloadEXT"),
            "@callable" => (S::CallableDataKHR, "callableDataEXT"),
            _ if call.parameters[0].ty == (Ty::HitObject { is_nvidias: true }) => {
                (S::HitObjectAttributeNV, "hitObjectAttributeNV")
            }
            _ => (S::HitObjectAttributeEXT, "hitObjectAttributeEXT"),
        };
        let at = call.parameters.iter().position(|it| it.passing == Passing::Constant);
        let at = at.expect("a test checks the table");
        let location = call.arguments[at].location;
        let number = self.fixed_word(call.operands[at], location)?;
        let Some(&variable) = self.s.interface.payloads.get(&(class, number)) else {
            return fail(location, format!("no `{qualifier}` has the location {}", number as i32));
        };
        call.operands[at] = Operand::runtime(variable, Ty::Void, Precision::None);
        Ok(())
    }

    /// Which hit of a ray query is meant. SPIR-V has an integer where GLSL has a `bool`.
    pub fn intersection(&mut self, call: &Call) -> Result<Operand> {
        let is_committed = self.fixed_word(call.operands[1], call.arguments[1].location)?;
        Ok(self.int(is_committed))
    }

    pub fn emit_mesh_tasks(&mut self, call: &Call) -> Result<Operand> {
        let counts = Values::from_iter(call.operands.iter().map(|it| it.value));
        let start = self.b.body.len();
        let nothing = self.halt(Op::EmitMeshTasks, &counts, call.name.location)?;
        self.s.built_in_calls.launches.extend(self.b.body[start..].last());
        Ok(nothing)
    }

    pub fn check_mesh_outputs(&mut self, call: &Call) -> Result {
        let limits =
            [(PerVertex::Outputs, "max_vertices"), (PerVertex::Primitives, "max_primitives")];
        for (at, (which, layout)) in limits.into_iter().enumerate() {
            let count = self.b.module.bits(call.operands[at].value);
            let most = self.s.found.per_vertex[which as usize];
            if count.zip(most).is_some_and(|(count, most)| count > most.into()) {
                self.refuse_if_called(
                    call.arguments[at].location,
                    format!("this is over `{layout}`"),
                )?;
            }
        }
        Ok(())
    }

    /// Gives each launch of mesh shaders the payload, which may have been declared after it.
    pub fn pass_task_payload(&mut self) {
        for launch in std::mem::take(&mut self.s.built_in_calls.launches) {
            let payload = self.globals_of(&[StorageClass::TaskPayloadWorkgroupEXT]).next();
            self.b.module.extend_operands(launch, payload);
        }
    }

    fn globals_of(&self, classes: &[StorageClass]) -> impl Iterator<Item = Value> {
        let module = &*self.b.module;
        module.globals.iter().copied().filter(move |&it| {
            module.types.storage_class(module[it].ty).is_some_and(|it| classes.contains(&it))
        })
    }
}
