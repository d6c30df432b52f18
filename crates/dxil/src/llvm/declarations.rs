//! Finds the globals and constants that a module uses. The validator refuses any other declaration.

use super::inst::{Attributes, Kind};
use super::metadata::Node;
use super::module::{Module, Val};

/// What is declared outside the functions, in the order in which the bitcode numbers it.
#[derive(Default)]
pub struct Declarations {
    pub variables: Vec<Val>,
    /// Those with a body come first.
    pub functions: Vec<Val>,
    /// By their types, so that each comes after its members.
    pub constants: Vec<Val>,
}

impl Declarations {
    pub fn of(module: &Module) -> Self {
        let (mut all, mut is_seen) = (Self::default(), vec![false; module.value_count()]);
        let described = module.metadata.nodes.iter().filter_map(|node| match *node {
            Node::Value(value) => Some(value),
            _ => None,
        });
        for value in module.functions.iter().map(|it| it.value).chain(described) {
            all.visit(module, value, &mut is_seen);
        }
        for inst in module.instructions() {
            module.operands(inst).iter().for_each(|&it| all.visit(module, it, &mut is_seen));
        }
        all.constants.sort_unstable_by_key(|&it| (module[it].ty, it));
        all
    }

    fn visit(&mut self, module: &Module, value: Val, is_seen: &mut [bool]) {
        let list = match module[value].kind {
            _ if std::mem::replace(&mut is_seen[value.index()], true) => return,
            Kind::Variable { .. } => &mut self.variables,
            Kind::Function(_) => &mut self.functions,
            kind if kind.is_constant() => &mut self.constants,
            _ => return,
        };
        list.push(value);
        module.operands(value).iter().for_each(|&it| self.visit(module, it, is_seen));
    }

    /// The sets of attributes that the functions have.
    pub fn attribute_sets(&self, module: &Module) -> Vec<Attributes> {
        let is_used = |&set: &Attributes| {
            self.functions.iter().any(|&it| module[it].kind == Kind::Function(set))
        };
        (1..).map_while(Attributes::from_number).filter(is_used).collect()
    }

    pub fn all(&self) -> impl Iterator<Item = Val> {
        self.variables.iter().chain(&self.functions).chain(&self.constants).copied()
    }
}
