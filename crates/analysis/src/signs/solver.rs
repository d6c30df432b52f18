//! Chooses the signs that [the rules](super::rules) leave open, so that few bitcasts remain.
//!
//! The fewest would be a minimum cut. Two walks over the links between instructions and their
//! operands come close, in linear time. The first, backwards, tells each value which signs its users
//! wish for. The second gives it the sign that costs least, counting a cast of an operand as shared
//! by all who wish for it. A tie goes by the votes of the value's whole web of links, so a web that
//! meets only one sign has no cast at all.

use std::cmp::Ordering;

use lapidary_ir::{Module, Table, TypeKind, Value};

/// The cost of one cast, which divides evenly among a few users.
const CAST: u16 = 12;

/// An index into [`Solver::nodes`]. The first is for constants, which have either sign for free.
type NodeId = u32;

/// Arrays are indexed by sign, the unsigned one first.
#[derive(Clone, Copy, Default)]
struct Node {
    sign: Option<bool>,
    /// Whether some user takes nothing else, so that the value will be had with that sign anyway.
    is_needed: [bool; 2],
    wishes: [u8; 2],
    /// What casting its operands would cost.
    costs: [u16; 2],
    /// What casting the value itself would.
    own_cost: u16,
    /// Its parent in the union-find forest of webs.
    web: NodeId,
    /// At the root of a web: above zero is for a signed type.
    votes: i32,
}

pub struct Solver {
    ids: Table<NodeId>,
    nodes: Vec<Node>,
    /// Each user whose sign is open, with an operand that must agree, in the order of the code.
    links: Vec<(NodeId, NodeId)>,
    /// The sign of a value that nothing cares about. A module with no signed type gains none.
    pub usual: bool,
}

impl Solver {
    pub fn new(module: &Module) -> Self {
        let usual = module.types.find(TypeKind::Int { bits: 32, signed: true }).is_some();
        let mut nodes = Vec::with_capacity(module.value_count() / 8);
        nodes.push(Node::default());
        Self {
            ids: module.table(),
            nodes,
            links: Vec::with_capacity(module.value_count() / 16),
            usual,
        }
    }

    /// Enters a value, with its sign if that is fixed. A cast of it takes so many instructions.
    #[inline]
    pub fn define(&mut self, value: Value, sign: Option<bool>, cast: u16) {
        let web = self.nodes.len() as NodeId;
        self.nodes.push(Node { sign, own_cost: cast * CAST, web, ..Node::default() });
        self.ids[value] = web;
    }

    /// Whether a value is a constant, or no integer.
    #[inline]
    pub fn is_free(&self, value: Value) -> bool {
        self.ids[value] == 0
    }

    #[inline]
    fn node(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id as usize]
    }

    #[inline]
    fn web(&mut self, mut id: NodeId) -> NodeId {
        while self.node(id).web != id {
            let parent = self.node(id).web;
            self.node(id).web = self.node(parent).web;
            id = parent;
        }
        id
    }

    #[inline]
    fn vote(&mut self, id: NodeId, signed: bool) {
        let web = self.web(id);
        self.node(web).votes += if signed { 1 } else { -1 };
    }

    #[inline]
    fn wish(&mut self, id: NodeId, signed: bool) {
        let wishes = &mut self.node(id).wishes[usize::from(signed)];
        *wishes = wishes.saturating_add(1);
    }

    /// Says that a user takes a value only with this sign.
    #[inline]
    pub fn need(&mut self, value: Value, signed: bool) {
        self.need_node(self.ids[value], signed);
    }

    #[inline]
    fn need_node(&mut self, id: NodeId, signed: bool) {
        self.node(id).is_needed[usize::from(signed)] = true;
        self.wish(id, signed);
        self.vote(id, signed);
    }

    /// Says that an operand must be cast unless it has its user's sign.
    #[inline]
    pub fn link(&mut self, user: Value, operand: Value) {
        let (user, operand) = (self.ids[user], self.ids[operand]);
        match (self.node(user).sign, self.node(operand).sign) {
            _ if operand == 0 => return,
            (Some(signed), _) => return self.need_node(operand, signed),
            (None, Some(signed)) => self.vote(user, signed),
            (None, None) => {
                let (joining, web) = (self.web(user), self.web(operand));
                let votes = std::mem::take(&mut self.node(joining).votes);
                self.node(joining).web = web;
                self.node(web).votes += votes;
            }
        }
        self.links.push((user, operand));
    }

    /// Weighs the links of a function, once it has them all.
    pub fn settle(&mut self) {
        let mut links = std::mem::take(&mut self.links);
        for &(user, operand) in links.iter().rev() {
            let [unsigned, signed] = self.node(user).wishes.map(|wishes| wishes > 0);
            if unsigned != signed {
                self.wish(operand, signed);
            }
        }
        for (user, operand) in links.drain(..) {
            // A loop's parameter has been used, and so chosen, before its back edge.
            if let Some(signed) = self.node(user).sign {
                self.need_node(operand, signed);
                continue;
            }
            let other = usize::from(!self.choose_node(operand));
            let Node { is_needed, wishes, own_cost, .. } = *self.node(operand);
            if !is_needed[other] {
                let cost = &mut self.node(user).costs[other];
                *cost = cost.saturating_add(own_cost.div_ceil(wishes[other].max(1).into()));
            }
        }
        self.links = links;
    }

    /// The sign of a value that has been entered.
    #[inline]
    pub fn of(&mut self, value: Value) -> bool {
        self.choose_node(self.ids[value])
    }

    #[inline]
    fn choose_node(&mut self, id: NodeId) -> bool {
        let Node { sign, wishes, costs, own_cost, .. } = *self.node(id);
        if let Some(signed) = sign {
            return signed;
        }
        // Of two ways that cost the same, the later cast may yet be spared.
        let [unsigned, signed] = [0, 1].map(|sign| {
            (
                costs[sign].saturating_add(if wishes[1 - sign] > 0 { own_cost } else { 0 }),
                costs[sign],
            )
        });
        let web = self.web(id);
        let votes = self.node(web).votes;
        let is_signed = match unsigned.cmp(&signed).then(votes.cmp(&0)) {
            Ordering::Equal => self.usual,
            order => order.is_gt(),
        };
        *self.node(id).sign.insert(is_signed)
    }
}
