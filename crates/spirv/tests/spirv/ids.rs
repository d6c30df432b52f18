//! The ways of numbering ids.

use lapidary_grammar::{Opcode, instructions};
use lapidary_ir::text;

use crate::{LINKAGE, read, write};

/// A wide selector and a computed constant have operands that the grammar alone does not give.
const SOURCE: &str = "
    @n: u32 = spec 4 [SpecId(0)]
    @m = imul @n, 2
    fn @f(%x: u64) -> u32 {
      %sum: u32 = loop (%i = @m) {
        switch %x {
          case 1u64, 0x500000007u64 {
            break %i
          }
          default {
          }
        }
        %done = ult 9, %i
        break 0 if %done
      } continuing {
        %next = iadd %i, 1
        repeat %next
      }
      return %sum
    }";

fn ids_of(words: &[u32], wanted: impl Fn(Opcode) -> bool) -> Vec<u32> {
    let id = |(_, opcode, words): (_, Opcode, &[u32])| {
        let info = opcode.info().filter(|info| info.has_result && wanted(opcode))?;
        Some(words[usize::from(info.has_type)])
    };
    instructions(words).filter_map(id).collect()
}

#[test]
fn renumbering_changes_nothing_else() {
    let [any, compact, canonical] =
        ["", "ids compact\n", "ids canonical\n"].map(|ids| write(&[ids, LINKAGE, SOURCE].concat()));
    for words in [&compact, &canonical] {
        assert_eq!(text::print(&read(words)), text::print(&read(&any)));
    }
    assert_eq!(ids_of(&compact, |_| true).len() + 1, compact[3] as usize);
}

#[test]
fn canonical_ids_survive_a_change_elsewhere() {
    let ids = |header: &str, more: &str| {
        let words = write(&[header, LINKAGE, more, SOURCE].concat());
        ids_of(&words, |opcode| matches!(opcode, Opcode::TypeInt | Opcode::ULessThan))
    };
    let more = "var @first: Private f32x4\n";
    assert_eq!(ids("ids canonical\n", ""), ids("ids canonical\n", more));
    assert_ne!(ids("", ""), ids("", more));
}
