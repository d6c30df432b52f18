//! Finds the part of a block that a path such as `params.lights[1].colour` names.

use lapidary_analysis::memory::Memory;
use lapidary_ir::grammar::StorageClass;
use lapidary_ir::{Module, Type, Value};
use rustc_hash::FxHashMap;

/// A module's uniform and push-constant blocks, and their members, by name.
pub struct Paths {
    blocks: Vec<Block>,
    /// Of two blocks with one name, or two members of a struct, the first has it.
    named: FxHashMap<String, usize>,
    members: FxHashMap<Type, FxHashMap<String, u32>>,
}

/// A block that never changes.
struct Block {
    variable: Value,
    /// The type that the source declared, and the path to that.
    ty: Type,
    path: Vec<u32>,
    /// The names that it goes by: the variable's, then the type's.
    names: Vec<String>,
}

impl Paths {
    pub fn of(module: &Module) -> Self {
        let blocks = blocks(module);
        let numbered = blocks.iter().enumerate().rev();
        let named =
            numbered.flat_map(|(at, it)| it.names.iter().map(move |name| (name.clone(), at)));
        let members = (0..module.types.count()).map(Type::at).filter_map(|ty| {
            let members = module.types.struct_def(ty)?.members.iter().enumerate().rev();
            let names =
                members.filter_map(|(at, it)| Some((name(module, it.name)?.into(), at as u32)));
            Some((ty, names.collect()))
        });
        Self { named: named.collect(), members: members.collect(), blocks }
    }

    /// Whether a path names a part of one of the blocks.
    pub fn has(&self, module: &Module, key: &str) -> bool {
        self.find(module, key).is_some()
    }

    pub(super) fn variables(&self) -> impl Iterator<Item = Value> {
        self.blocks.iter().map(|block| block.variable)
    }

    /// The path of each member of each block.
    pub(super) fn members(&self, module: &Module) -> Vec<String> {
        let mut all = Vec::new();
        for Block { ty, names, .. } in &self.blocks {
            let Some(block) = names.first() else { continue };
            let members = module.types.struct_def(*ty).into_iter().flat_map(|def| &def.members);
            all.extend(
                members.filter_map(|it| Some(format!("{block}.{}", name(module, it.name)?))),
            );
        }
        all
    }

    /// The variable that a key names, the indices of the part, and the type of that.
    pub(super) fn find(&self, module: &Module, key: &str) -> Option<(Value, Vec<u32>, Type)> {
        let mut steps = key.split(['.', '[']).map(|step| step.trim_end_matches(']'));
        let block = &self.blocks[*self.named.get(steps.next()?)?];
        let (mut ty, mut path) = (block.ty, block.path.clone());
        for step in steps {
            let named = self.members.get(&ty).and_then(|members| members.get(step)).copied();
            let index =
                named.or(step.parse().ok()).filter(|&it| Some(it) < module.member_count(ty))?;
            ty = module.types.member(ty, index)?;
            path.push(index);
        }
        Some((block.variable, path, ty))
    }
}

fn name(module: &Module, text: Option<Value>) -> Option<&str> {
    str::from_utf8(module.bytes(text?)?).ok().filter(|name| !name.is_empty())
}

fn blocks(module: &Module) -> Vec<Block> {
    let mut memory = Memory::new(module, false);
    let block = |&global: &Value| {
        let class = module.types.storage_class(module[global].ty)?;
        let is_uniform = matches!(class, StorageClass::Uniform | StorageClass::PushConstant);
        let ty = module.pointee(global)?;
        let members = &module.types.struct_def(ty)?.members;
        (is_uniform && memory.object(module, global).is_constant()).then_some(())?;
        // naga wraps what WGSL declares in a block of one nameless member.
        let (ty, path) = match &members[..] {
            [only] if name(module, only.name).is_none() => (only.ty, vec![0]),
            _ => (ty, vec![]),
        };
        let names = [module.names[global], module.type_names[ty]].map(|text| module.readable(text));
        Some(Block { variable: global, ty, path, names: names.into_iter().flatten().collect() })
    };
    module.globals.iter().filter_map(block).collect()
}
