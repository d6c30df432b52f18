//! Shows what a buffer holds, by the names and types that the shader declares.

use std::fmt::Write;

use lapidary_interp::{Layout, Parts, Scalar};

/// A buffer to show.
pub struct Listing<'a> {
    /// The number at an offset, if it is defined.
    pub read: &'a dyn Fn(u64, Scalar) -> Option<u64>,
    /// Its size in bytes.
    pub len: u64,
    /// How many elements of an array to show.
    pub most: u64,
}

impl Listing<'_> {
    /// Appends a line for each member that has no struct in it: `name: type = value`.
    pub fn write(&self, text: &mut String, name: &str, layout: &Layout, start: u64) {
        match (&layout.parts, self.type_name(layout, start)) {
            (_, Some((scalar, lengths))) => {
                _ = writeln!(text, "{name}: {scalar}{lengths} = {}", self.value(layout, start));
            }
            (Parts::Struct(fields), _) => {
                for field in fields {
                    let name = format!("{name}.{}", field.name);
                    self.write(text, &name, &field.layout, start + field.offset);
                }
            }
            _ => {
                for (index, (start, element)) in self.elements(layout, start).enumerate() {
                    self.write(text, &format!("{name}[{index}]"), element, start);
                }
            }
        }
    }

    fn count(&self, layout: &Layout, start: u64) -> u64 {
        match layout.parts {
            Parts::Array { stride, len, .. } => {
                len.unwrap_or(self.len.saturating_sub(start) / stride)
            }
            _ => 0,
        }
    }

    fn elements<'l>(
        &self,
        layout: &'l Layout,
        start: u64,
    ) -> impl Iterator<Item = (u64, &'l Layout)> {
        let parts =
            (0..self.count(layout, start).min(self.most)).filter_map(|index| layout.part(index));
        parts.map(move |(offset, element)| (start.saturating_add(offset), &**element))
    }

    fn type_name(&self, layout: &Layout, start: u64) -> Option<(Scalar, String)> {
        match &layout.parts {
            Parts::Scalar(scalar) => Some((*scalar, String::new())),
            Parts::Array { element, .. } => {
                let (scalar, inner) = self.type_name(element, start)?;
                Some((scalar, format!("[{}]{inner}", self.count(layout, start))))
            }
            Parts::Struct(_) => None,
        }
    }

    fn value(&self, layout: &Layout, start: u64) -> String {
        if let Parts::Scalar(scalar) = layout.parts {
            return (self.read)(start, scalar).map_or("undefined".into(), |bits| scalar.show(bits));
        }
        let mut values: Vec<_> =
            self.elements(layout, start).map(|(start, it)| self.value(it, start)).collect();
        values.extend((self.count(layout, start) > self.most).then(|| "...".into()));
        format!("[{}]", values.join(", "))
    }
}
