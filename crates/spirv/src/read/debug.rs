//! Reads `NonSemantic.Shader.DebugInfo` into the tables of [`lapidary_ir::debug`].
//!
//! It means nothing to the shader, so what is malformed in it is left out and never refused.

use lapidary_ir::debug::{DebugInfo, Event, Mark, Operand, Record, RecordId, Site, Span, kind};
use lapidary_ir::{Class, Type, Value};
use smallvec::SmallVec;

use super::ids::Def;
use super::{Parsed, Reader};

#[derive(Default)]
pub struct State<'a> {
    /// Where the instructions at hand come from. It lasts to the end of their block.
    pub site: Site,
    /// The function at hand.
    pub function: Option<Value>,
    /// The operands of each record, which may name later ones.
    operands: Vec<&'a [u32]>,
}

impl<'a> Reader<'a> {
    fn debug_info(&mut self) -> &mut DebugInfo {
        self.module.debug.as_mut().expect("the set was imported")
    }

    fn record(&self, id: u32) -> Option<RecordId> {
        match self.ids.get(id) {
            Def::Record(record) => Some(record),
            _ => None,
        }
    }

    /// A value, whether or not it is in scope: this is no use, and must not bring it into scope.
    fn mentioned(&self, id: u32) -> Option<Value> {
        match self.ids.get(id) {
            Def::Value { value, .. } => Some(value),
            _ => None,
        }
    }

    fn number(&self, id: u32) -> Option<u32> {
        let value = self.mentioned(id)?;
        let shape = self.module.types.shape(self.module[value].ty);
        self.module
            .bits(value)
            .filter(|_| (shape.class, shape.bits) == (Class::Int, 32))?
            .try_into()
            .ok()
    }

    pub(super) fn debug_instruction(&mut self, id: u32, number: u32, ids: &'a [u32]) -> Parsed {
        let record = |position: usize| self.record(*ids.get(position)?);
        match number {
            kind::SCOPE | kind::NO_SCOPE => {
                (self.debug.site.scope, self.debug.site.inlined_at) = (record(0), record(1));
            }
            kind::LINE | kind::NO_LINE => {
                self.debug.site.span =
                    self.span(ids).map(|span| self.debug_info().spans.push(span));
            }
            kind::FUNCTION_DEFINITION => {
                let definition = self.debug.function.zip(record(0));
                self.debug_info().definitions.extend(definition);
            }
            kind::DECLARE | kind::VALUE => {
                if let (Some(function), Some(mark)) = (self.debug.function, self.mark(number, ids))
                {
                    let anchor = self.body.last().copied().unwrap_or(function);
                    self.debug_info().marks[anchor].push(mark);
                }
            }
            kind => {
                let record = Record { kind, operands: SmallVec::new(), is_derived: false };
                let record = self.debug_info().records.push(record);
                self.debug.operands.push(ids);
                return self.ids.define(id, Def::Record(record)).map(drop);
            }
        }
        self.ids.define(id, Def::Dropped).map(drop)
    }

    fn span(&self, ids: &[u32]) -> Option<Span> {
        let &[source, a, b, c, d] = ids else { return None };
        let bounds = [self.number(a)?, self.number(b)?, self.number(c)?, self.number(d)?];
        Some(Span { source: self.record(source)?, bounds })
    }

    fn mark(&self, number: u32, ids: &[u32]) -> Option<Mark> {
        let &[variable, value, expression, ref indices @ ..] = ids else { return None };
        let (value, declares) = (self.mentioned(value)?, number == kind::DECLARE);
        Some(Mark {
            event: if declares { Event::Declared } else { Event::Assigned },
            variable: self.record(variable)?,
            expression: self.record(expression)?,
            path: indices.iter().map(|&index| self.number(index)).collect::<Option<_>>()?,
            home: declares.then_some(value),
            value: (!declares).then_some(value),
            ty: if declares { Type::VOID } else { self.module[value].ty },
            site: self.debug.site,
        })
    }

    pub(super) fn finish_debug_info(&mut self) {
        for (index, ids) in std::mem::take(&mut self.debug.operands).into_iter().enumerate() {
            let operand = |&id: &u32| match (self.ids.get(id), self.number(id)) {
                (Def::Record(record), _) => Operand::Record(record),
                (Def::Type(ty), _) => Operand::Value(self.module.type_name(ty)),
                (Def::Value { value, .. }, None) => Operand::Value(value),
                (_, number) => Operand::Number(number.unwrap_or(0)),
            };
            let operands = ids.iter().map(operand).collect();
            self.debug_info().records[RecordId::at(index)].operands = operands;
        }
        self.module.track_variables();
    }
}
